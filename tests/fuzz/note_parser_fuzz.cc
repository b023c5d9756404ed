// Any body, under any action: the parser must stay inside it, and give only references that read back the same.

#include <cstdint>
#include <cstdlib>

#include "notes/parser.h"

namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

void Check(const weft::ParsedNote& note, std::string_view body) {
  Require(note.linked <= note.references.size() && (note.matched != nullptr || note.references.empty()));
  for (const weft::Reference& reference : note.references) {
    Require(reference.id.begin() >= body.begin() && reference.id.end() <= body.end());
    Require(reference.path.empty() || weft::IsPath(reference.path));
    Require(reference.kind == weft::RefKind::kCommit ? weft::IsSha(reference.id) : reference.iid > 0);
    const std::string text = weft::ToString(reference);
    weft::Reference again;
    Require(weft::ReadReference(text, again) == text.size());
    Require(again.kind == reference.kind && again.path == reference.path && again.id == reference.id);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static weft::NoteParser parser;
  const std::string_view body(reinterpret_cast<const char*>(data), size);
  const weft::ParsedNote by_body = parser.Parse(weft::kNoAction, body);
  Check(by_body, body);
  // What the body alone says, its own action must say too.
  if (by_body.matched != nullptr) Require(parser.Parse(by_body.action, body).matched == by_body.matched);
  Check(parser.Parse(static_cast<weft::Action>(size), body), body);
  return 0;
}
