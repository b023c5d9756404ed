- name: one segment is a sibling project, and more are a full path in any letter case
  steps:
    - add: [shop/eu/api#1, shop/eu/web!2, shop/web!2, shop/eu/api!2, tools/ci/runner#3]
      notes:
        - {on: shop/eu/api#1, body: mentioned in merge request web!2}
        - {on: shop/eu/api#1, body: mentioned in issue Tools/CI/Runner#3}
      edges: [shop/eu/web!2 MENTIONS shop/eu/api#1 mention, tools/ci/runner#3 MENTIONS shop/eu/api#1 mention]

- name: of two routes that differ only in case the exact one wins, and otherwise neither
  steps:
    - add: [shop/api#1, shop/api#2, shop/web#1, shop/Web#1]
      notes:
        - {on: shop/api#1, body: mentioned in issue Web#1}
        - {on: shop/api#2, body: mentioned in issue WEB#1}
      edges: [shop/Web#1 MENTIONS shop/api#1 mention]
      unresolved: ["shop/api#2: WEB#1 ambiguous"]

- name: epics and other group-level items resolve in each way of writing them
  steps:
    - add: [shop/eu/api#1, shop/eu/api#2, shop/eu&5, shop&5, shop/eu&6, shop/eu&7]
      notes:
        - {on: shop/eu/api#1, body: mentioned in epic &5}
        - {on: shop/eu/api#1, body: mentioned in epic shop&5}
        - {on: shop/eu/api#2, body: mentioned in epic eu#5}
        - {on: shop/eu/api#2, body: mentioned in task shop/eu#6}
        - {on: shop/eu&7, body: "mentioned in epic #6"}
        - {on: shop/eu&7, body: mentioned in issue api#1}
      edges:
        - shop/eu&5 MENTIONS shop/eu/api#1 mention
        - shop&5 MENTIONS shop/eu/api#1 mention
        - shop/eu&5 MENTIONS shop/eu/api#2 mention
        - shop/eu&6 MENTIONS shop/eu/api#2 mention
        - shop/eu&6 MENTIONS shop/eu&7 mention
        - shop/eu/api#1 MENTIONS shop/eu&7 mention

- name: a name that comes to fit two items gives no edge, unless the wording picks the group
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3, shop/tools#4, tools/]
      notes:
        - {on: shop/api#1, body: mentioned in issue tools#4}
        - {on: shop/api#2, body: mentioned in epic tools#4}
        - {on: shop/api#3, body: added tools#4 as parent item}
      edges: [shop/tools#4 MENTIONS shop/api#1 mention]
      unresolved: ["shop/api#2: tools#4 missing_item", "shop/api#3: tools#4 missing_item"]
    - add: [tools&4]
      edges: [tools&4 MENTIONS shop/api#2 mention, tools&4 MENTIONS shop/api#3 parent_of]
      unresolved: ["shop/api#1: tools#4 ambiguous"]
    - delete: [shop/tools#4]
      edges:
        - tools&4 MENTIONS shop/api#1 mention
        - tools&4 MENTIONS shop/api#2 mention
        - tools&4 MENTIONS shop/api#3 parent_of

- name: a reference waits for its project, then for its item, and waits again when the item goes
  steps:
    - add: [shop/api#1]
      notes: [{id: 7, on: shop/api#1, body: mentioned in merge request web!5}]
      edges: []
      unresolved: ["shop/api#1: web!5 missing_project"]
      sql: {"SELECT note_id, wanted_path FROM unresolved_references": [7 shop/web]}
    - add: [shop/web]
      edges: []
      unresolved: ["shop/api#1: web!5 missing_item"]
    - add: [shop/web!5]
      edges: [shop/web!5 MENTIONS shop/api#1 mention]
    - delete: [shop/web!5]
      edges: []
      unresolved: ["shop/api#1: web!5 missing_item"]

- name: a reference waits for a route that arrives after its project
  steps:
    - add: [shop/api#1, shop/web!5]
      notes: [{on: shop/api#1, body: mentioned in merge request shop/web!5}]
      remove: {siphon_routes: [5002]}
      edges: []
      unresolved: ["shop/api#1: shop/web!5 missing_project"]
    - rows: {siphon_routes: [{id: 5002}]}
      edges: [shop/web!5 MENTIONS shop/api#1 mention]

- name: a note waits for the item that it sits on
  steps:
    - add: [shop/api!1]
      notes: [{on: shop/api#1, body: mentioned in merge request !1}]
      edges: []
      unresolved: ["shop/api#1: !1 missing_noteable"]
    - add: [shop/api#1]
      edges: [shop/api!1 MENTIONS shop/api#1 mention]

- name: a reference across top-level groups holds only while both are enabled
  steps:
    - add: [shop/api#1, tools/ci!2]
      notes: [{on: shop/api#1, body: mentioned in merge request tools/ci!2}]
      disable: [tools/]
      edges: []
      unresolved: ["shop/api#1: tools/ci!2 not_enabled"]
      sql: {SELECT count() FROM gl_merge_request: ["0"]}
    - enable: [tools/]
      edges: [tools/ci!2 MENTIONS shop/api#1 mention]
      sql:
        ? SELECT p.full_path FROM gl_edge e JOIN gl_project p USING (traversal_path) WHERE relationship_kind = 'MENTIONS'
        : [shop/api]
    - disable: [tools/]
      edges: []
      unresolved: ["shop/api#1: tools/ci!2 not_enabled"]
      sql: {SELECT count() FROM gl_merge_request: ["1"]}

- name: a renamed project keeps its old notes, and a new project at its path does not take them
  steps:
    - add: [shop/api#1, shop/web#5]
      notes: [{on: shop/api#1, body: mentioned in issue shop/web#5, at: "2020-01-01 00:00:00"}]
      edges: [shop/web#5 MENTIONS shop/api#1 mention]
    - move: [{name: shop/web, to: shop/store}]
      edges: [shop/web#5 MENTIONS shop/api#1 mention]
    - set:
        shop/new: {full_path: shop/web}
        shop/new#5: {created_at: "2020-01-02 00:00:01"}
      edges: []
      unresolved: ["shop/api#1: shop/web#5 path_reused"]

- name: the time of an item rejects only a written path, by more than a day, at a known time
  steps:
    - add: [shop/api#1, shop/api#2, shop/api#3]
      set:
        shop/web#5: {created_at: "2020-01-02 00:00:00"}
        shop/api#6: {created_at: "2023-01-01 00:00:00"}
      notes:
        - {on: shop/api#1, body: mentioned in issue web#5, at: "2020-01-01 00:00:00"}
        - {on: shop/api#2, body: mentioned in issue web#5, at: "1970-01-01 00:00:00"}
        - {on: shop/api#3, body: "mentioned in issue #6", at: "2020-01-01 00:00:00"}
      edges:
        - shop/web#5 MENTIONS shop/api#1 mention
        - shop/web#5 MENTIONS shop/api#2 mention
        - shop/api#6 MENTIONS shop/api#3 mention

- name: after a transfer a sibling is one of the parent that the project had when the note was written
  steps:
    - add: [shop/api#1, shop/api#2, shop/web#5, tools/web#5]
      notes: [{on: shop/api#1, body: mentioned in issue web#5, at: "2020-01-01 00:00:00"}]
      edges: [shop/web#5 MENTIONS shop/api#1 mention]
    - move: [{name: shop/api, to: tools/api, at: "2021-01-01 00:00:00"}]
      notes: [{on: shop/api#2, body: mentioned in issue web#5, at: "2022-01-01 00:00:00"}]
      edges: [shop/web#5 MENTIONS shop/api#1 mention, tools/web#5 MENTIONS shop/api#2 mention]

- name: after a transfer at an unknown time a sibling that both parents have is ambiguous
  steps:
    - add: [shop/api#1, shop/web#5, tools/web#5, shop/docs#1]
      notes:
        - {on: shop/api#1, body: mentioned in issue web#5}
        - {on: shop/api#1, body: mentioned in issue docs#1}
      edges: [shop/web#5 MENTIONS shop/api#1 mention, shop/docs#1 MENTIONS shop/api#1 mention]
    - move: [{name: shop/api, to: tools/api}]
      edges: [shop/docs#1 MENTIONS shop/api#1 mention]
      unresolved: ["shop/api#1: web#5 ambiguous"]

- name: a renamed group keeps both its short and its full references
  steps:
    - add: [shop/api#1, shop/web#5, shop/web#6, shop&1]
      notes:
        - {on: shop/api#1, body: mentioned in issue web#5}
        - {on: shop/api#1, body: mentioned in issue shop/web#6}
        - {on: shop/api#1, body: mentioned in epic shop&1}
      edges: &all
        - shop/web#5 MENTIONS shop/api#1 mention
        - shop/web#6 MENTIONS shop/api#1 mention
        - shop&1 MENTIONS shop/api#1 mention
    - move: [{name: shop/, to: store, at: "2025-01-01 00:00:00"}]
      edges: *all
