node: PackageFile
doc: A file of a package.
table: gl_package_file
source: siphon_packages_package_files
place: {project: project_id}
terms:
  # A bytea whose bytes are the digest's text.
  digest: if(match(file_sha256, '^\\\\x[0-9a-fA-F]{128}$'), unhex(substring(file_sha256, 3)), NULL)
card: {title: file_name}
properties:
  file_name: {type: text, doc: Its name.}
  size: {type: optional int, doc: Its size in bytes.}
  file_sha256: {type: optional text, from: digest, doc: "Its SHA-256 digest in hex, if known."}
  status: {type: enum, doc: Whether it is published or on its way in or out.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: int, doc: Its project.}
