- name: a node's own row gives its edges, and a changed column retires the old one
  kinds: AUTHORED IN_PROJECT IN_GROUP SOURCE_PROJECT LAST_EDITED_BY UPDATED_BY CREATOR OWNER CONTAINS
  steps:
    - add: ["@ann", "@bob", fork/api]
      set:
        shop/: {owner_id: "@bob"}
        shop/eu/api: {creator_id: "@ann"}
        shop/eu/api#1: {author_id: "@ann"}
        shop/eu/api!1: {author_id: "@bob", source_project_id: fork/api, last_edited_by_id: "@ann", updated_by_id: "@ann"}
        shop&1: {}
      notes: [{id: 1, on: shop/eu/api#1, system: false, by: "@bob", body: Hello}]
      edges:
        - "@bob OWNER shop/"
        - "@ann CREATOR shop/eu/api"
        - fork/ CONTAINS fork/api
        - shop/ CONTAINS shop/eu/
        - shop/eu/ CONTAINS shop/eu/api
        - "@ann AUTHORED shop/eu/api#1"
        - "@bob AUTHORED shop/eu/api!1"
        - "@bob AUTHORED note 1"
        - shop/eu/api#1 IN_PROJECT shop/eu/api
        - shop/eu/api!1 IN_PROJECT shop/eu/api
        - note 1 IN_PROJECT shop/eu/api
        - shop&1 IN_GROUP shop/
        - shop/eu/api!1 SOURCE_PROJECT fork/api
        - "@ann LAST_EDITED_BY shop/eu/api!1"
        - "@ann UPDATED_BY shop/eu/api!1"
    - set: {shop/eu/api!1: {source_project_id: null, updated_by_id: "@bob"}}
      delete: ["@ann", shop&1]
      remove: {siphon_notes: [1]}
      edges:
        - "@bob OWNER shop/"
        - fork/ CONTAINS fork/api
        - shop/ CONTAINS shop/eu/
        - shop/eu/ CONTAINS shop/eu/api
        - "@bob AUTHORED shop/eu/api!1"
        - shop/eu/api#1 IN_PROJECT shop/eu/api
        - shop/eu/api!1 IN_PROJECT shop/eu/api
        - "@bob UPDATED_BY shop/eu/api!1"

- name: an edge appears when its other end arrives
  kinds: AUTHORED HAS_NOTE APPROVED
  steps:
    - set: {shop/api#1: {author_id: "@ann"}}
      notes: [{id: 1, on: shop/api!1, system: false, body: Hello}]
      rows: {siphon_approvals: [{id: 1, merge_request_id: shop/api!1, user_id: "@ann"}]}
      edges: []
    - add: ["@ann"]
      edges: ["@ann AUTHORED shop/api#1"]
    - add: [shop/api!1]
      edges: ["@ann AUTHORED shop/api#1", shop/api!1 HAS_NOTE note 1, "@ann APPROVED shop/api!1"]

- name: link rows give edges, and follow a row that is repointed or deleted
  kinds: ASSIGNED REVIEWER APPROVED
  steps:
    - add: [shop/api#1, shop/api!1, shop/api!2, "@ann", "@bob"]
      rows:
        siphon_issue_assignees: [{issue_id: shop/api#1, user_id: "@ann"}]
        siphon_merge_request_assignees: [{id: 1, merge_request_id: shop/api!1, user_id: "@ann"}]
        siphon_merge_request_reviewers: [{id: 1, merge_request_id: shop/api!1, user_id: "@bob"}]
        siphon_approvals:
          - {id: 1, merge_request_id: shop/api!1, user_id: "@bob"}
          - {id: 2, merge_request_id: shop/api!1, user_id: "@bob"}
      edges:
        ["@ann ASSIGNED shop/api#1", "@ann ASSIGNED shop/api!1", "@bob REVIEWER shop/api!1", "@bob APPROVED shop/api!1"]
    - rows:
        siphon_issue_assignees: [{issue_id: shop/api#1, user_id: "@ann", _siphon_deleted: true}]
        siphon_merge_request_assignees: [{id: 1, user_id: "@bob"}]
        siphon_merge_request_reviewers: [{id: 1, merge_request_id: shop/api!2}]
      remove: {siphon_approvals: [1]}
      edges: ["@bob ASSIGNED shop/api!1", "@bob REVIEWER shop/api!2", "@bob APPROVED shop/api!1"]

- name: a membership carries its role, and a request for access is none
  kinds: MEMBER_OF
  steps:
    - add: [shop/api, "@ann", "@bob"]
      rows:
        siphon_members:
          - {id: 1, user_id: "@ann", source_type: Namespace, source_id: shop/, access_level: 50}
          - {id: 2, user_id: "@ann", source_type: Project, source_id: shop/api, access_level: 33}
          - {id: 3, user_id: "@bob", source_type: Project, source_id: shop/api, access_level: 30, requested_at: "2024-01-01 00:00:00"}
          - {id: 4, user_id: null, source_type: Project, source_id: shop/api, access_level: 30}
      edges: ["@ann MEMBER_OF shop/ owner", "@ann MEMBER_OF shop/api unknown"]
    - rows: {siphon_members: [{id: 3, requested_at: null}]}
      edges: ["@ann MEMBER_OF shop/ owner", "@ann MEMBER_OF shop/api unknown", "@bob MEMBER_OF shop/api developer"]

- name: side tables fill properties when they arrive, and a value can go back to NULL
  steps:
    - add: [shop/eu/api!1]
      edges: []
      sql:
        SELECT merged_at, first_contribution FROM gl_merge_request: ['\N false']
        SELECT full_path, description FROM gl_group: [shop, shop/eu]
        SELECT full_path FROM gl_project: [shop/eu/api]
    - rows:
        siphon_merge_request_metrics: [{id: 1, merge_request_id: shop/eu/api!1, merged_at: "2024-01-01 00:00:00.7"}]
        siphon_namespace_details: [{namespace_id: shop/, description: Shops}]
      edges: []
      sql:
        SELECT merged_at FROM gl_merge_request: ["2024-01-01 00:00:00"]
        SELECT full_path, description FROM gl_group: [shop Shops, shop/eu]
    - rows: {siphon_merge_request_metrics: [{id: 1, merged_at: null}]}
      edges: []
      sql: {SELECT merged_at FROM gl_merge_request: ['\N']}

- name: enums become names, and a number that is not listed becomes unknown
  steps:
    - set:
        shop/api#1: {state_id: 2, work_item_type_id: 5, due_date: "2024-05-06"}
        shop/api#2: {state_id: 9, work_item_type_id: 1001}
      edges: []
      sql: {"SELECT state, work_item_type, due_date FROM gl_work_item": [closed task 2024-05-06, 'unknown unknown \N']}

- name: everything in a transferred project moves at once, though the lake still has it under the old path
  kinds: MENTIONS CONTAINS
  steps:
    - add: [shop/api#1, tools/]
      notes:
        - {on: shop/api#1, body: mentioned in commit aaaa1111}
        - {on: shop/api#1, system: false, body: Hello}
      edges: [shop/ CONTAINS shop/api, shop/api@aaaa1111 MENTIONS shop/api#1 mention]
    - move: [{name: shop/api, to: tools/api}]
      edges: [tools/ CONTAINS shop/api, shop/api@aaaa1111 MENTIONS shop/api#1 mention]
      sql: {"SELECT DISTINCT traversal_path FROM merge('^gl_(edge|note|commit|work_item|project)$')": [1/2/5001/]}

- name: the newest version of a row wins across paths, also when it is a tombstone or stamped 0/
  steps:
    - add: [shop/api#1, shop/api#2, shop/api!1]
      notes: [{id: 1, on: shop/api#1, body: mentioned in merge request !1}]
      edges: [shop/api!1 MENTIONS shop/api#1 mention]
    - rows:
        siphon_notes: [{id: 1, traversal_path: 0/, _siphon_deleted: true}]
        work_items:
          - {id: 1, traversal_path: 0/, title: Restamped}
          - {id: 2, traversal_path: 1/9/, _siphon_deleted: true}
      edges: []
      sql: {"SELECT traversal_path, title FROM gl_work_item": [1/1/5001/ Restamped]}

- name: a disabled namespace is frozen, and catches up when enabled again
  steps:
    - add: [shop/api#1, shop/api#2]
      notes: [{on: shop/api#1, body: "mentioned in issue #2"}]
      edges: &before [shop/api#2 MENTIONS shop/api#1 mention]
    - disable: [shop/]
      delete: [shop/api#2]
      edges: *before
      sql: {SELECT count() FROM gl_work_item: ["2"]}
    - enable: [shop/]
      edges: []
      unresolved: ["shop/api#1: #2 missing_item"]
      sql: {SELECT count() FROM gl_work_item: ["1"]}

- name: a subgroup takes its projects and items to another top-level group
  kinds: CONTAINS IN_GROUP
  steps:
    - add: [shop/eu/api#1, shop/eu&1, tools/]
      edges: [shop/ CONTAINS shop/eu/, shop/eu/ CONTAINS shop/eu/api, shop/eu&1 IN_GROUP shop/eu/]
    - move: [{name: shop/eu/, to: tools/eu}]
      edges: [tools/ CONTAINS shop/eu/, shop/eu/ CONTAINS shop/eu/api, shop/eu&1 IN_GROUP shop/eu/]
      sql:
        SELECT full_path FROM gl_project: [tools/eu/api]
        SELECT DISTINCT splitByChar('/', traversal_path)[2] FROM merge('^gl_(edge|work_item|project)$'): ["3"]
