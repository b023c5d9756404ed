- name: a mention starts at the reference, ends at the noteable and lies under the noteable's path
  steps:
    - add: [shop/api#9, shop/web!5]
      notes: [{on: shop/api#9, action: cross_reference, body: mentioned in merge request web!5, at: "2024-03-01 10:20:30.9"}]
      edges: [shop/web!5 MENTIONS shop/api#9 mention]
      sql:
        ? SELECT p.full_path, e.created_at FROM gl_edge e JOIN gl_project p USING (traversal_path)
          WHERE relationship_kind = 'MENTIONS'
        : ["shop/api 2024-03-01 10:20:30"]

- name: every name that GitLab gives a work item's noteable type is a WorkItem
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3, shop/api!1]
      notes:
        - {on: shop/api#1, noteable_type: Issue, body: mentioned in !1}
        - {on: shop/api#2, noteable_type: WorkItem, body: mentioned in !1}
        - {on: shop/api#3, noteable_type: Task, body: mentioned in !1}
        - {on: shop/api#3, noteable_type: Snippet, body: "mentioned in #1"}
      edges:
        - shop/api!1 MENTIONS shop/api#1 mention
        - shop/api!1 MENTIONS shop/api#2 mention
        - shop/api!1 MENTIONS shop/api#3 mention

- name: a comment makes a Note and no mention, and a system note the reverse
  kinds: MENTIONS HAS_NOTE
  steps:
    - add: [shop/api#1, shop/api#2, shop/api!1]
      notes:
        - {id: 1, on: shop/api#1, system: false, action: cross_reference, body: "mentioned in issue #2"}
        - {id: 2, on: shop/api#1, body: mentioned in merge request !1}
      edges: [shop/api#1 HAS_NOTE note 1, shop/api!1 MENTIONS shop/api#1 mention]
      sql: {SELECT id FROM gl_note: ["1"]}

- name: an edge lives while any note supports it, with all their link types and the earliest time
  steps:
    - add: [shop/api#1, shop/api!1]
      notes:
        - {id: 1, on: shop/api#1, body: mentioned in merge request !1, at: "2024-01-02 00:00:00"}
        - {id: 2, on: shop/api#1, body: created merge request !1 to address this issue, at: "2024-01-01 00:00:00"}
        - {id: 3, on: shop/api#1, body: mentioned in merge request !1, at: "2024-01-03 00:00:00"}
      edges: [shop/api!1 MENTIONS shop/api#1 addresses mention]
      sql: {"SELECT toDate(created_at) FROM gl_edge WHERE notEmpty(link_types)": ["2024-01-01"]}
    - remove: {siphon_notes: [1, 2]}
      edges: [shop/api!1 MENTIONS shop/api#1 mention]
      sql: {"SELECT toDate(created_at) FROM gl_edge WHERE notEmpty(link_types)": ["2024-01-03"]}
    - remove: {siphon_notes: [3]}
      edges: []

- name: nothing mentions itself, but an issue can mention the merge request with its id
  steps:
    - add: [shop/api#1, shop/api!1]
      notes:
        - {on: shop/api#1, body: "mentioned in issue #1"}
        - {on: shop/api!1, body: "mentioned in issue #1"}
      edges: [shop/api#1 MENTIONS shop/api!1 mention]

- name: moves, clones, promotions and duplicates keep their meaning and direction
  steps:
    - add: [shop/api#1, shop/web#1, shop/api#2, shop/api#3, shop/api#4, shop&1, shop/api#5, shop/api#6]
      notes:
        - {on: shop/api#1, action: moved, body: moved to web#1}
        - {on: shop/web#1, action: moved, body: moved from api#1}
        - {on: shop/api#2, action: cloned, body: "cloned to #3"}
        - {on: shop/api#3, action: cloned, body: "cloned from #2"}
        - {on: shop/api#4, action: moved, body: promoted to epic &1}
        - {on: shop&1, action: moved, body: promoted from issue api#4}
        - {on: shop/api#5, action: duplicate, body: "marked this issue as a duplicate of #6"}
        - {on: shop/api#6, action: duplicate, body: "marked #5 as a duplicate of this issue"}
      edges:
        - shop/api#1 MENTIONS shop/web#1 moved_to
        - shop/web#1 MENTIONS shop/api#1 moved_from
        - shop/api#2 MENTIONS shop/api#3 cloned_to
        - shop/api#3 MENTIONS shop/api#2 cloned_from
        - shop/api#4 MENTIONS shop&1 promoted_to
        - shop&1 MENTIONS shop/api#4 promoted_from
        - shop/api#5 MENTIONS shop/api#6 duplicate_of
        - shop/api#6 MENTIONS shop/api#5 duplicated_by

- name: a continued thread and a cherry-pick are mentions, and a draft's commit is nothing
  steps:
    - add: [shop/api!1, shop/api#1]
      notes:
        - {on: shop/api!1, action: discussion, body: "created #1 to continue this discussion"}
        - {on: shop/api!1, action: cherry_pick, body: "picked the changes into the branch [`v2`](/x) with commit aaaa1111"}
        - {on: shop/api!1, action: title, body: marked this merge request as **draft** from bbbb2222}
      edges: [shop/api#1 MENTIONS shop/api!1 continues, shop/api@aaaa1111 MENTIONS shop/api!1 cherry_pick_of]
      commits: [shop/api@aaaa1111]

- name: parent notes are history, a removal makes them former, and only the link table gives CONTAINS
  kinds: MENTIONS CONTAINS
  steps:
    - add: [shop/api#1, shop/api#2]
      notes:
        - {on: shop/api#1, action: relate_to_child, body: "added #2 as child task"}
        - {on: shop/api#2, action: relate_to_parent, body: "added #1 as parent issue"}
      rows: {siphon_work_item_parent_links: [{id: 1, work_item_parent_id: shop/api#1, work_item_id: shop/api#2}]}
      edges:
        - shop/ CONTAINS shop/api
        - shop/api#1 CONTAINS shop/api#2
        - shop/api#2 MENTIONS shop/api#1 child_of
        - shop/api#1 MENTIONS shop/api#2 parent_of
    - notes:
        - {on: shop/api#1, action: unrelate_from_child, body: "removed child task #2", at: "2024-02-01 00:00:00"}
        - {on: shop/api#2, action: unrelate_from_parent, body: "removed parent issue #1", at: "2024-02-01 00:00:00"}
      remove: {siphon_work_item_parent_links: [1]}
      edges:
        - shop/ CONTAINS shop/api
        - shop/api#2 MENTIONS shop/api#1 former_child_of
        - shop/api#1 MENTIONS shop/api#2 former_parent_of
    - notes: [{on: shop/api#1, body: "added #2 as child item", at: "2024-03-01 00:00:00"}]
      edges:
        - shop/ CONTAINS shop/api
        - shop/api#2 MENTIONS shop/api#1 child_of
        - shop/api#1 MENTIONS shop/api#2 former_parent_of

- name: an issue that moves between epics is named from the other epic's group
  steps:
    - add: [shop&1, shop/ops&2, shop/api#7, shop/ops/api#7]
      notes:
        - {on: shop&1, action: epic_issue_moved, body: moved issue api#7 to epic shop/ops&2}
        - {on: shop&1, action: epic_issue_added, body: added issue api#7}
        - {on: shop/api#7, action: issue_added_to_epic, body: added to epic &1}
      edges:
        - shop/ops/api#7 MENTIONS shop&1 former_child_of
        - shop/api#7 MENTIONS shop&1 child_of
        - shop&1 MENTIONS shop/api#7 parent_of

- name: a legacy epic's note does not land on a project's issue that has the same id
  kinds: MENTIONS HAS_NOTE
  steps:
    - add: [shop/api#1, shop&1, shop/api!1]
      notes:
        - {on: shop&1, noteable_type: Epic, body: mentioned in merge request api!1}
        - {on: shop&1, noteable_type: Epic, noteable_id: shop/api#1, body: mentioned in merge request api!1}
        - {id: 1, on: shop&1, noteable_type: Epic, system: false, body: A comment}
        - {id: 2, on: shop&1, noteable_type: Epic, noteable_id: shop/api#1, system: false, body: A comment}
      edges: [shop/api!1 MENTIONS shop&1 mention, shop&1 HAS_NOTE note 1]
      unresolved: ["shop/api#1: api!1 missing_noteable"]
