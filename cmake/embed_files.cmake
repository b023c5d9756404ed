# Writes OUTPUT, a C++ file that holds each of FILES (relative to ROOT) for src/base/embedded_files.h.
set(entries "")
foreach(path IN LISTS FILES)
  file(READ ${ROOT}/${path} text)
  string(APPEND entries "      {\"${path}\", R\"embedded(${text})embedded\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded_files.h\"
using namespace std::literals;
std::span<const weft::EmbeddedFile> weft::EmbeddedFiles() {
  static constexpr EmbeddedFile kFiles[] = {
${entries}  };
  return kFiles;
}
")
