edge: DECLARES_DEPENDENCY
doc: The package says that it needs it.
owner: from
headings: {out: Needs, in: Needed by}
rules:
  - {source: siphon_packages_dependency_links, from: {Package: package_id}, to: {Dependency: dependency_id}}
