- name: a vulnerability has its people, its fix and its comments
  kinds: AUTHORED CONFIRMED_BY RESOLVED_BY DISMISSED_BY FIXES HAS_NOTE
  steps:
    - add: [shop/api!1, "@ann", "@bob", "@cy", "@di"]
      rows:
        siphon_vulnerabilities:
          - {id: 2, project_id: shop/api, author_id: "@ann", confirmed_by_id: "@bob", resolved_by_id: "@cy",
             dismissed_by_id: "@di"}
        siphon_vulnerability_merge_request_links: [{id: 1, vulnerability_id: 2, merge_request_id: shop/api!1}]
        siphon_notes: [{id: 3, project_id: shop/api, noteable_type: Vulnerability, noteable_id: 2}]
      edges:
        - "@ann AUTHORED vulnerability 2"
        - "@bob CONFIRMED_BY vulnerability 2"
        - "@cy RESOLVED_BY vulnerability 2"
        - "@di DISMISSED_BY vulnerability 2"
        - shop/api!1 FIXES vulnerability 2
        - vulnerability 2 HAS_NOTE note 3
    - remove: {siphon_vulnerabilities: [2]}
      edges: []

- name: a scan leads from its job to its findings, and a vulnerability to where it is
  kinds: HAS_FINDING OCCURRENCE_OF DETECTED_BY RAN_BY IN_PIPELINE SCANS IN_PROJECT
  steps:
    - add: [shop/api]
      rows:
        siphon_p_ci_pipelines: [{id: 1, project_id: shop/api}]
        siphon_p_ci_builds: [{id: 2, project_id: shop/api}]
        siphon_security_scans: [{id: 3, project_id: shop/api, pipeline_id: 1, build_id: 2}]
        siphon_vulnerability_scanners: [{id: 4, project_id: shop/api}]
        siphon_security_findings: [{id: 5, project_id: shop/api, scan_id: 3, scanner_id: 4}]
        siphon_vulnerabilities: [{id: 6, project_id: shop/api, finding_id: 7}]
        siphon_vulnerability_occurrences: [{id: 7, project_id: shop/api, vulnerability_id: 6, scanner_id: 4}]
        siphon_vulnerability_identifiers: [{id: 8, project_id: shop/api}]
      edges:
        - securityscan 3 IN_PIPELINE pipeline 1
        - securityscan 3 RAN_BY job 2
        - securityscan 3 HAS_FINDING finding 5
        - finding 5 DETECTED_BY vulnerabilityscanner 4
        - vulnerabilityscanner 4 SCANS shop/api
        - vulnerability 6 HAS_FINDING vulnerabilityoccurrence 7
        - vulnerabilityoccurrence 7 OCCURRENCE_OF vulnerability 6
        - vulnerabilityoccurrence 7 DETECTED_BY vulnerabilityscanner 4
        - pipeline 1 IN_PROJECT shop/api
        - job 2 IN_PROJECT shop/api
        - securityscan 3 IN_PROJECT shop/api
        - finding 5 IN_PROJECT shop/api
        - vulnerability 6 IN_PROJECT shop/api
        - vulnerabilityoccurrence 7 IN_PROJECT shop/api
        - vulnerabilityidentifier 8 IN_PROJECT shop/api
    - delete: [shop/api]
      edges: []

- name: an identifier stays while either the occurrence or a link row names it
  kinds: HAS_IDENTIFIER
  steps:
    - add: [shop/api]
      rows:
        siphon_vulnerability_identifiers: [{id: 1, project_id: shop/api}, {id: 2, project_id: shop/api}]
        siphon_vulnerability_occurrences: [{id: 3, project_id: shop/api, primary_identifier_id: 1}]
        siphon_vulnerability_occurrence_identifiers:
          [{id: 1, occurrence_id: 3, identifier_id: 1}, {id: 2, occurrence_id: 3, identifier_id: 2}]
      edges: &both
        - vulnerabilityoccurrence 3 HAS_IDENTIFIER vulnerabilityidentifier 1 primary
        - vulnerabilityoccurrence 3 HAS_IDENTIFIER vulnerabilityidentifier 2
    - remove: {siphon_vulnerability_occurrence_identifiers: [1]}
      edges: *both
    - rows: {siphon_vulnerability_occurrences: [{id: 3, primary_identifier_id: 2}]}
      edges: [vulnerabilityoccurrence 3 HAS_IDENTIFIER vulnerabilityidentifier 2 primary]

- name: a package has its files, its dependencies and the pipeline that built it
  kinds: HAS_PACKAGE_FILE BUILT_BY DECLARES_DEPENDENCY IN_PROJECT
  steps:
    - add: [shop/api]
      rows:
        siphon_p_ci_pipelines: [{id: 1, project_id: shop/api}]
        siphon_packages_packages: [{id: 2, project_id: shop/api}]
        siphon_packages_package_files: [{id: 3, project_id: shop/api, package_id: 2}]
        siphon_packages_dependencies: [{id: 4, project_id: shop/api}]
        siphon_container_repositories: [{id: 5, project_id: shop/api}]
        siphon_packages_build_infos: [{id: 1, package_id: 2, pipeline_id: 1}, {id: 2, package_id: 2, pipeline_id: null}]
        siphon_packages_package_file_build_infos: [{id: 1, package_file_id: 3, pipeline_id: 1}]
        siphon_packages_dependency_links: [{id: 1, package_id: 2, dependency_id: 4}]
      edges:
        - package 2 HAS_PACKAGE_FILE packagefile 3
        - package 2 BUILT_BY pipeline 1
        - packagefile 3 BUILT_BY pipeline 1
        - package 2 DECLARES_DEPENDENCY dependency 4
        - pipeline 1 IN_PROJECT shop/api
        - package 2 IN_PROJECT shop/api
        - packagefile 3 IN_PROJECT shop/api
        - dependency 4 IN_PROJECT shop/api
        - containerrepository 5 IN_PROJECT shop/api

- name: a bill of materials ties a vulnerability to the packages of that name, version, type and top-level group
  kinds: HAS_VULNERABILITY
  steps:
    - add: [shop/api, shop/lib, tools/lib]
      rows:
        siphon_vulnerabilities: [{id: 9, project_id: shop/api}]
        siphon_sbom_component_versions: [{id: 7, version: "1.0"}]
        siphon_sbom_occurrences: [{id: 8, component_version_id: 7, component_name: cart, package_manager: Yarn}]
        siphon_sbom_occurrences_vulnerabilities: [{id: 1, sbom_occurrence_id: 8, vulnerability_id: 9}]
        siphon_packages_packages:
          - {id: 1, project_id: shop/lib, name: cart, version: "1.0", package_type: 2}
          - {id: 2, project_id: shop/lib, name: cart, version: "1.1", package_type: 2}
          - {id: 3, project_id: shop/lib, name: cart, version: "1.0", package_type: 5}
          - {id: 4, project_id: shop/lib, name: card, version: "1.0", package_type: 2}
          - {id: 5, project_id: tools/lib, name: cart, version: "1.0", package_type: 2}
      edges: [package 1 HAS_VULNERABILITY vulnerability 9]
    - rows: {siphon_packages_packages: [{id: 1, name: basket}, {id: 4, name: cart}]}
      edges: [package 4 HAS_VULNERABILITY vulnerability 9]
    - move: [{name: tools/lib, to: shop/tools}]
      edges: [package 4 HAS_VULNERABILITY vulnerability 9, package 5 HAS_VULNERABILITY vulnerability 9]
    - rows: {siphon_sbom_occurrences: [{id: 8, package_manager: pip}]}
      edges: [package 3 HAS_VULNERABILITY vulnerability 9]
    - rows: {siphon_sbom_occurrences: [{id: 8, package_manager: cpan}]}
      edges: []
    - rows: {siphon_sbom_occurrences: [{id: 8, package_manager: npm}], siphon_sbom_component_versions: [{id: 7, version: "1.1"}]}
      edges: [package 2 HAS_VULNERABILITY vulnerability 9]
    - remove: {siphon_sbom_component_versions: [7]}
      edges: []
