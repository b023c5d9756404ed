-- Some of the columns of some of GitLab's tables, with their types and keys, and a few that hold secrets.
CREATE TABLE users (encrypted_password varchar, id bigint PRIMARY KEY, username varchar, name varchar, email varchar, user_type smallint, last_activity_on date);
CREATE TABLE namespaces (id bigint PRIMARY KEY, name varchar, path varchar, type varchar, parent_id bigint, traversal_ids bigint[], organization_id bigint, runners_token varchar);
CREATE TABLE projects (id bigint PRIMARY KEY, name varchar, path varchar, namespace_id bigint, project_namespace_id bigint, import_url varchar);
CREATE TABLE routes (id bigint PRIMARY KEY, source_id bigint, source_type varchar, path varchar, namespace_id bigint);
CREATE TABLE members (id bigint PRIMARY KEY, user_id bigint, source_id bigint, source_type varchar, access_level int, member_namespace_id bigint, invite_token varchar);
CREATE TABLE issues (id_convert_to_bigint bigint, id int PRIMARY KEY, iid int, title varchar, description text, project_id bigint, namespace_id bigint, author_id bigint,
  state_id smallint, work_item_type_id bigint, confidential boolean, milestone_id bigint, created_at timestamp, updated_at timestamp, closed_at timestamptz);
CREATE TABLE merge_requests (id bigint PRIMARY KEY, iid int, title varchar, description text, target_project_id bigint, source_project_id bigint, author_id bigint,
  state_id smallint, milestone_id bigint, latest_merge_request_diff_id bigint, merge_commit_sha varchar, squash_commit_sha bytea, created_at timestamp, updated_at timestamp);
CREATE TABLE merge_request_metrics (id bigint PRIMARY KEY, merge_request_id bigint, merged_at timestamp, merged_by_id bigint, target_project_id bigint);
CREATE TABLE merge_request_diff_commits (merge_request_diff_id bigint, relative_order int, sha bytea, message text, authored_date timestamp, commit_author_id bigint,
  merge_request_commits_metadata_id bigint, PRIMARY KEY (merge_request_diff_id, relative_order));
CREATE TABLE merge_request_commits_metadata (id bigint, project_id bigint, sha bytea, message text, authored_date timestamp, commit_author_id bigint,
  PRIMARY KEY (id, project_id)) PARTITION BY RANGE (project_id);
CREATE TABLE merge_request_commits_metadata_1 PARTITION OF merge_request_commits_metadata DEFAULT;
CREATE TABLE merge_request_diff_commit_users (id bigint PRIMARY KEY, name text, email text);
CREATE TABLE merge_request_assignees (id bigint PRIMARY KEY, user_id bigint, merge_request_id bigint, project_id bigint);
CREATE TABLE approvals (id bigint PRIMARY KEY, user_id bigint, merge_request_id bigint, project_id bigint);
CREATE TABLE merge_requests_closing_issues (id bigint PRIMARY KEY, merge_request_id bigint, issue_id bigint, project_id bigint);
CREATE TABLE issue_assignees (user_id bigint, issue_id bigint, namespace_id bigint, PRIMARY KEY (issue_id, user_id));
CREATE TABLE issue_links (id bigint PRIMARY KEY, source_id bigint, target_id bigint, link_type smallint);
CREATE TABLE notes (id bigint PRIMARY KEY, note text, system boolean, noteable_type varchar, noteable_id bigint, author_id bigint, project_id bigint, namespace_id bigint,
  st_diff text, created_at timestamp);
CREATE TABLE resource_state_events (id bigint PRIMARY KEY, user_id bigint, issue_id bigint, merge_request_id bigint, state smallint, source_merge_request_id bigint,
  namespace_id bigint, created_at timestamptz);
CREATE TABLE labels (id bigint PRIMARY KEY, title varchar, project_id bigint, group_id bigint);
CREATE TABLE label_links (id bigint PRIMARY KEY, label_id bigint, target_id bigint, target_type varchar, namespace_id bigint);
CREATE TABLE milestones (id bigint PRIMARY KEY, iid int, title varchar, project_id bigint, group_id bigint);
CREATE TABLE environments (id bigint PRIMARY KEY, name varchar, project_id bigint);
CREATE TABLE deployments (id bigint PRIMARY KEY, iid int, project_id bigint, environment_id bigint, sha varchar, ref varchar, status smallint, user_id bigint,
  deployable_id bigint, deployable_type varchar, created_at timestamp);
CREATE TABLE deployment_merge_requests (deployment_id bigint, merge_request_id bigint, project_id bigint, PRIMARY KEY (deployment_id, merge_request_id));
CREATE TABLE security_findings (id bigint, partition_number int, project_id bigint, uuid uuid, overridden_uuid uuid, finding_data jsonb, PRIMARY KEY (id, partition_number));
CREATE TABLE vulnerabilities (id bigint PRIMARY KEY, project_id bigint, title varchar);
CREATE TABLE p_ci_pipelines (id bigint, partition_id bigint, iid int, project_id bigint, sha varchar, ref varchar, status varchar, user_id bigint, created_at timestamp,
  PRIMARY KEY (id, partition_id)) PARTITION BY LIST (partition_id);
CREATE TABLE ci_pipelines PARTITION OF p_ci_pipelines FOR VALUES IN (100);
CREATE TABLE ci_pipelines_101 PARTITION OF p_ci_pipelines FOR VALUES IN (101);
CREATE TABLE p_ci_stages (id bigint, partition_id bigint, project_id bigint, pipeline_id bigint, name varchar, PRIMARY KEY (id, partition_id)) PARTITION BY LIST (partition_id);
CREATE TABLE ci_stages PARTITION OF p_ci_stages DEFAULT;
CREATE TABLE p_ci_builds (id bigint, partition_id bigint, project_id bigint, commit_id bigint, stage_id bigint, name varchar, status varchar, retried boolean, user_id bigint,
  coverage double precision, created_at timestamp, token_encrypted varchar, PRIMARY KEY (id, partition_id)) PARTITION BY LIST (partition_id);
CREATE TABLE ci_builds PARTITION OF p_ci_builds DEFAULT;
