node: Package
doc: One version of a package in a project's registry.
table: gl_package
source: siphon_packages_packages
place: {project: project_id}
card: {title: "concat(name, ' ', ifNull(version, ''))", state: package_type}
properties:
  name: {type: text, doc: Its name in the registry.}
  version: {type: optional text, doc: Its version.}
  package_type: {type: enum, doc: "Maven, npm, PyPI and so on."}
  status: {type: enum, doc: "Whether it is published, hidden, deprecated or on its way in or out."}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: int, doc: Its project.}
