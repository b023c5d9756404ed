node: Dependency
doc: Something that a project's packages say they need.
table: gl_dependency
source: siphon_packages_dependencies
place: {project: project_id}
card: {title: "concat(name, ' ', version_pattern)"}
properties:
  name: {type: text, doc: The name of the package that is needed.}
  version_pattern: {type: text, doc: The versions that will do.}
  project_id: {type: int, doc: Its project.}
