- name: short and full spellings meet in one Commit, which has the longest and what the lake knows of it
  steps:
    - add: [shop/api!1, shop/api#1]
      notes:
        - {on: shop/api!1, action: commit, body: "added 1 commit\n\n<ul><li>abcdef12 - Fix #1</li></ul>"}
      edges: [shop/api!1 ADDS_COMMIT shop/api@abcdef12]
    - notes: [{id: 1, on: shop/api#1, body: mentioned in commit ABCDEF1234}]
      edges: [shop/api!1 ADDS_COMMIT shop/api@abcdef1234, shop/api@abcdef1234 MENTIONS shop/api#1 mention]
    - rows:
        weft_merge_request_commits:
          - {merge_request_id: shop/api!1, sha: abcdef123, title: Fix, author_email: a@example.com}
      remove: {siphon_notes: [1]}
      edges: [shop/api!1 ADDS_COMMIT shop/api@abcdef123]
      sql: {"SELECT title, author_email FROM gl_commit": [Fix a@example.com]}

- name: a Commit belongs to one project and goes with the last thing that names it
  steps:
    - add: [shop/api#1, shop/web#1]
      notes:
        - {id: 1, on: shop/api#1, body: mentioned in commit web@abcdef12}
        - {id: 2, on: shop/web#1, body: mentioned in commit abcdef12}
        - {id: 3, on: shop/api#1, body: mentioned in commit abcdef12}
      edges:
        - shop/web@abcdef12 MENTIONS shop/api#1 mention
        - shop/web@abcdef12 MENTIONS shop/web#1 mention
        - shop/api@abcdef12 MENTIONS shop/api#1 mention
    - remove: {siphon_notes: [2, 3]}
      edges: [shop/web@abcdef12 MENTIONS shop/api#1 mention]
      commits: [shop/web@abcdef12]
    - delete: [shop/api#1]
      edges: []
      commits: []
      unresolved: ["shop/api#1: web@abcdef12 missing_noteable"]

- name: a note on a commit takes its target from commit_id
  steps:
    - add: [shop/api#1]
      notes:
        - {on: shop/api@aaaa111100, body: "mentioned in issue #1"}
        - {on: shop/api@aaaa111100, body: mentioned in commit bbbb222200}
        - {on: shop/api@aaaa111100, body: mentioned in commit aaaa1111}
        - {on: shop/api@cccc333300, body: mentioned in merge request !9}
        - {on: shop/api@, body: "mentioned in issue #1"}
      edges: [shop/api#1 MENTIONS shop/api@aaaa111100 mention, shop/api@bbbb222200 MENTIONS shop/api@aaaa111100 mention]
      commits: [shop/api@aaaa111100, shop/api@bbbb222200, shop/api@cccc333300]
      unresolved: ["shop/api@cccc333300: !9 missing_item"]

- name: two commits with the same eight digits stay apart, and those eight become ambiguous
  steps:
    - add: [shop/api!1, shop/api#1, shop/api#2]
      notes:
        - {on: shop/api!1, body: "added 1 commit\n\n* abcdef12 - Work"}
        - {on: shop/api#1, body: mentioned in commit abcdef1200}
      edges: &one [shop/api!1 ADDS_COMMIT shop/api@abcdef1200, shop/api@abcdef1200 MENTIONS shop/api#1 mention]
    - notes: [{id: 1, on: shop/api#2, body: mentioned in commit abcdef12ff}]
      edges: [shop/api@abcdef1200 MENTIONS shop/api#1 mention, shop/api@abcdef12ff MENTIONS shop/api#2 mention]
      unresolved: ["shop/api!1: abcdef12 ambiguous"]
    - remove: {siphon_notes: [1]}
      edges: *one
      commits: [shop/api@abcdef1200]

- name: seven digits make no Commit, and resolve while exactly one fits
  steps:
    - add: [shop/api#1, shop/api#2]
      notes: [{on: shop/api#1, body: mentioned in commit abcdef1}]
      edges: []
      commits: []
      unresolved: ["shop/api#1: abcdef1 missing_item"]
    - notes: [{on: shop/api#2, body: mentioned in commit abcdef17}]
      edges: [shop/api@abcdef17 MENTIONS shop/api#1 mention, shop/api@abcdef17 MENTIONS shop/api#2 mention]
    - notes: [{on: shop/api#2, body: mentioned in commit abcdef18}]
      edges: [shop/api@abcdef17 MENTIONS shop/api#2 mention, shop/api@abcdef18 MENTIONS shop/api#2 mention]
      unresolved: ["shop/api#1: abcdef1 ambiguous"]

- name: the merge commit comes from the first SHA column that is set, in each of its encodings
  steps:
    - set:
        shop/api!1: {state_id: 3, merged_commit_sha: '\x6161616131313131', merge_commit_sha: ffff0000}
        shop/api!2: {state_id: 3, merge_commit_sha: bbbb2222, squash_commit_sha: '\xffff0000'}
        shop/api!3: {state_id: 3, merge_commit_sha: "", squash_commit_sha: '\xcccc3333'}
        shop/api!4: {state_id: 3, squash_commit_sha: DDDD}
        shop/api!5: {state_id: 1, merge_commit_sha: ffff0000}
      edges:
        - shop/api!1 MERGED_AT_COMMIT shop/api@aaaa1111
        - shop/api!2 MERGED_AT_COMMIT shop/api@bbbb2222
        - shop/api!3 MERGED_AT_COMMIT shop/api@cccc3333
        - shop/api!4 MERGED_AT_COMMIT shop/api@44444444
      sql:
        ? SELECT iid, sha FROM gl_merge_request m LEFT JOIN gl_commit c ON c.id = m.merged_commit_id
        : [1 aaaa1111, 2 bbbb2222, 3 cccc3333, "4 44444444", "5"]

- name: an automatic merge's head stands in only for a merged request with no merge commit and no later change
  steps:
    - set: {shop/api!1: {state_id: 1}}
      notes: [{on: shop/api!1, action: merge, body: enabled an automatic merge when the pipeline for aaaa1111 succeeds}]
      edges: []
      commits: []
    - set: {shop/api!1: {state_id: 3}}
      edges: &head [shop/api!1 MERGED_AT_COMMIT shop/api@aaaa1111]
    - notes: [{id: 1, on: shop/api!1, body: canceled the automatic merge, at: "2024-02-01 00:00:00"}]
      edges: []
    - notes: [{id: 1, on: shop/api!1, body: "added 1 commit\n\n* bbbb2222 - More", at: "2024-02-01 00:00:00"}]
      edges: [shop/api!1 ADDS_COMMIT shop/api@bbbb2222]
    - notes: [{id: 1, on: shop/api!1, body: canceled the automatic merge, at: "2023-02-01 00:00:00"}]
      edges: *head
    - set: {shop/api!1: {merge_commit_sha: cccc3333}}
      edges: [shop/api!1 MERGED_AT_COMMIT shop/api@cccc3333]
      commits: [shop/api@cccc3333]
