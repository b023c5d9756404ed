- name: an issue leads to the deployment that shipped its fix
  kinds: CLOSES DEPLOYED_TO DEPLOYED_BY IN_ENVIRONMENT AT_COMMIT MERGED_AT_COMMIT CREATED_FOR_MR IN_PROJECT
  steps:
    - add: [shop/api#1, "@ann"]
      set: {shop/api!1: {state_id: 3, merge_commit_sha: aaaa1111bb}}
      rows:
        siphon_merge_requests_closing_issues: [{id: 1, merge_request_id: shop/api!1, issue_id: shop/api#1}]
        siphon_environments: [{id: 2, project_id: shop/api}, {id: 3, project_id: shop/api, merge_request_id: shop/api!1}]
        siphon_deployments: [{id: 4, project_id: shop/api, environment_id: 2, sha: aaaa1111bb, user_id: "@ann"}]
        siphon_deployment_merge_requests: [{deployment_id: 4, merge_request_id: shop/api!1}]
      edges:
        - shop/api!1 CLOSES shop/api#1 declared
        - shop/api!1 MERGED_AT_COMMIT shop/api@aaaa1111bb
        - shop/api!1 DEPLOYED_TO deployment 4
        - deployment 4 AT_COMMIT shop/api@aaaa1111bb
        - deployment 4 IN_ENVIRONMENT environment 2
        - "@ann DEPLOYED_BY deployment 4"
        - environment 3 CREATED_FOR_MR shop/api!1
        - deployment 4 IN_PROJECT shop/api
        - environment 2 IN_PROJECT shop/api
        - environment 3 IN_PROJECT shop/api
        - shop/api#1 IN_PROJECT shop/api
        - shop/api!1 IN_PROJECT shop/api
    - delete: [shop/api!1, shop/api#1]
      remove: {siphon_environments: [2]}
      edges:
        - deployment 4 AT_COMMIT shop/api@aaaa1111bb
        - "@ann DEPLOYED_BY deployment 4"
        - deployment 4 IN_PROJECT shop/api
        - environment 3 IN_PROJECT shop/api
    - remove: {siphon_deployments: [4]}
      edges: [environment 3 IN_PROJECT shop/api]
      commits: []

- name: a pipeline has stages and jobs, and a job follows its runner
  kinds: HAS_STAGE HAS_JOB IN_PIPELINE RUNS_ON TRIGGERED HAS_HEAD_PIPELINE AT_COMMIT IN_PROJECT
  steps:
    - add: ["@ann", "@bob"]
      set: {shop/api!1: {head_pipeline_id: 2}}
      rows:
        siphon_ci_runners: [{id: 5}]
        siphon_p_ci_pipelines: [{id: 2, project_id: shop/api, sha: aaaa1111, user_id: "@ann", merge_request_id: shop/api!1}]
        siphon_p_ci_stages: [{id: 3, project_id: shop/api, pipeline_id: 2}]
        siphon_p_ci_builds: [{id: 4, project_id: shop/api, commit_id: 2, stage_id: 3, runner_id: 5, user_id: "@bob"}]
      edges:
        - shop/api!1 HAS_HEAD_PIPELINE pipeline 2
        - shop/api!1 TRIGGERED pipeline 2
        - "@ann TRIGGERED pipeline 2"
        - "@bob TRIGGERED job 4"
        - pipeline 2 AT_COMMIT shop/api@aaaa1111
        - pipeline 2 HAS_STAGE stage 3
        - pipeline 2 HAS_JOB job 4
        - stage 3 HAS_JOB job 4
        - job 4 IN_PIPELINE pipeline 2
        - job 4 RUNS_ON runner 5
        - shop/api!1 IN_PROJECT shop/api
        - pipeline 2 IN_PROJECT shop/api
        - stage 3 IN_PROJECT shop/api
        - job 4 IN_PROJECT shop/api
    - rows: {siphon_p_ci_builds: [{id: 4, runner_id: 6, user_id: null}]}
      remove: {siphon_p_ci_pipelines: [2], siphon_p_ci_stages: [3]}
      edges: [shop/api!1 IN_PROJECT shop/api, job 4 IN_PROJECT shop/api]
    - rows: {siphon_ci_runners: [{id: 6}]}
      edges: [shop/api!1 IN_PROJECT shop/api, job 4 IN_PROJECT shop/api, job 4 RUNS_ON runner 6]

- name: a job that moves to another partition stays one node
  kinds: IN_PROJECT
  steps:
    - add: [shop/api]
      rows: {siphon_p_ci_builds: [{id: 4, partition_id: 100, project_id: shop/api}]}
      edges: [job 4 IN_PROJECT shop/api]
    - rows:
        siphon_p_ci_builds: [{id: 4, partition_id: 100, _siphon_deleted: true}, {id: 4, partition_id: 101, project_id: shop/api}]
      edges: [job 4 IN_PROJECT shop/api]
      sql: {SELECT id FROM gl_job: ["4"]}

- name: pipelines trigger and cancel each other, across top-level groups too
  kinds: CHILD_OF TRIGGERS_PIPELINE TRIGGERED_BY_PIPELINE AUTO_CANCELED_BY
  steps:
    - add: [shop/api, tools/ci]
      rows:
        siphon_p_ci_pipelines:
          - {id: 1, project_id: shop/api, auto_canceled_by_id: 2}
          - {id: 2, project_id: shop/api, auto_canceled_by_id: 2}
          - {id: 3, project_id: tools/ci}
        siphon_p_ci_builds:
          - {id: 4, project_id: shop/api, auto_canceled_by_id: 2}
          - {id: 5, project_id: tools/ci, upstream_pipeline_id: 1}
        siphon_ci_sources_pipelines: [{id: 1, pipeline_id: 3, source_pipeline_id: 1, source_job_id: 4}]
      edges:
        - pipeline 1 AUTO_CANCELED_BY pipeline 2
        - job 4 AUTO_CANCELED_BY pipeline 2
        - job 5 TRIGGERED_BY_PIPELINE pipeline 1
        - pipeline 3 CHILD_OF pipeline 1
        - job 4 TRIGGERS_PIPELINE pipeline 3
      sql:
        SELECT DISTINCT traversal_path FROM gl_edge WHERE relationship_kind IN ('CHILD_OF', 'TRIGGERS_PIPELINE'): [1/2/5002/]
    - disable: [shop/]
      edges: [pipeline 1 AUTO_CANCELED_BY pipeline 2, job 4 AUTO_CANCELED_BY pipeline 2]
    - enable: [shop/]
      remove: {siphon_ci_sources_pipelines: [1], siphon_p_ci_pipelines: [2]}
      edges: [job 5 TRIGGERED_BY_PIPELINE pipeline 1]

- name: only the newest version of a merge request is its latest
  kinds: HAS_DIFF HAS_LATEST_DIFF HAS_FILE IN_PROJECT
  steps:
    - set: {shop/api!1: {latest_merge_request_diff_id: 1}}
      rows:
        siphon_merge_request_diffs: [{id: 1, merge_request_id: shop/api!1, project_id: shop/api}]
        siphon_merge_request_diff_files: [{merge_request_diff_id: 1, relative_order: 0, project_id: shop/api}]
      edges:
        - shop/api!1 HAS_DIFF mergerequestdiff 1
        - shop/api!1 HAS_LATEST_DIFF mergerequestdiff 1
        - mergerequestdiff 1 HAS_FILE mergerequestdifffile -4881347795212627193
        - shop/api!1 IN_PROJECT shop/api
        - mergerequestdiff 1 IN_PROJECT shop/api
    - set: {shop/api!1: {latest_merge_request_diff_id: 2}}
      rows:
        siphon_merge_request_diffs: [{id: 2, merge_request_id: shop/api!1, project_id: shop/api}]
        siphon_merge_request_diff_files: [{merge_request_diff_id: 1, relative_order: 0, _siphon_deleted: true}]
      edges:
        - shop/api!1 HAS_DIFF mergerequestdiff 1
        - shop/api!1 HAS_DIFF mergerequestdiff 2
        - shop/api!1 HAS_LATEST_DIFF mergerequestdiff 2
        - shop/api!1 IN_PROJECT shop/api
        - mergerequestdiff 1 IN_PROJECT shop/api
        - mergerequestdiff 2 IN_PROJECT shop/api

- name: items carry the labels and milestone that they have now
  kinds: HAS_LABEL IN_MILESTONE IN_GROUP IN_PROJECT
  steps:
    - set: {shop/api#1: {milestone_id: 1}, shop/api!1: {milestone_id: 2}}
      rows:
        siphon_milestones: [{id: 1, project_id: shop/api}, {id: 2, group_id: shop/}]
        siphon_labels: [{id: 1, project_id: shop/api}, {id: 2, group_id: shop/}]
        siphon_label_links:
          - {id: 1, label_id: 1, target_type: Issue, target_id: shop/api#1}
          - {id: 2, label_id: 2, target_type: MergeRequest, target_id: shop/api!1}
          - {id: 3, label_id: 2, target_type: Epic, target_id: 1}
      edges:
        - shop/api#1 HAS_LABEL label 1
        - shop/api!1 HAS_LABEL label 2
        - shop/api#1 IN_MILESTONE milestone 1
        - shop/api!1 IN_MILESTONE milestone 2
        - label 2 IN_GROUP shop/
        - milestone 2 IN_GROUP shop/
        - label 1 IN_PROJECT shop/api
        - milestone 1 IN_PROJECT shop/api
        - shop/api#1 IN_PROJECT shop/api
        - shop/api!1 IN_PROJECT shop/api
    - set: {shop/api#1: {milestone_id: 2}, shop/api!1: {milestone_id: null}}
      rows: {siphon_label_links: [{id: 2, target_type: WorkItem}]}
      remove: {siphon_labels: [1], siphon_milestones: [1]}
      edges:
        - shop/api#1 HAS_LABEL label 2
        - shop/api#1 IN_MILESTONE milestone 2
        - label 2 IN_GROUP shop/
        - milestone 2 IN_GROUP shop/
        - shop/api#1 IN_PROJECT shop/api
        - shop/api!1 IN_PROJECT shop/api
