edge: BUILT_BY
doc: The pipeline published it.
owner: from
headings: {out: Built by, in: Built}
rules:
  - {source: siphon_packages_build_infos, from: {Package: package_id}, to: {Pipeline: pipeline_id}}
  - source: siphon_packages_package_file_build_infos
    from: {PackageFile: package_file_id}
    to: {Pipeline: pipeline_id}
