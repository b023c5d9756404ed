node: Note
doc: A comment that a person or bot wrote. System notes become edges instead.
table: gl_note
source: siphon_notes
where: NOT system
place: {project: project_id, namespace: namespace_id}
card: {reference: "'comment'", title: "leftUTF8(note, 200)", confidential: "internal OR ifNull(confidential, false)"}
properties:
  note: {type: text, doc: The Markdown text.}
  noteable_type: {type: label, doc: GitLab's name for the kind of thing it is on.}
  noteable_id: {type: optional int, doc: The id of that thing; 0 for a commit.}
  line_code: {type: text, doc: The diff line it is on.}
  created_at: {type: time, doc: When it was written.}
  updated_at: {type: time, doc: When it last changed.}
  discussion_id: {type: optional text, doc: The thread it belongs to.}
  resolved_at: {type: time, doc: When its thread was resolved.}
  internal: {type: bool, doc: Whether only members can read it.}
  confidential: {type: optional bool, doc: The older flag for an internal note.}
  commit_id: {type: text, doc: The SHA of the commit it is on.}
  st_diff: {type: text, doc: The diff that an old-style line comment refers to.}
  project_id: {type: optional int, doc: Its project.}
  author_id: {type: optional int, doc: Who wrote it.}
