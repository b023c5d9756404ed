# No table lists commits: SystemNote makes one for each SHA that a note or a rule names.
node: Commit
doc: A commit of a project.
table: gl_commit
pipeline: SystemNote
sort_key: [traversal_path, project_id, id]
card: {reference: "concat(_home, '@', sha)", title: title, time: authored_at}
properties:
  project_id: {type: int, doc: Its project.}
  sha: {type: text, doc: The longest spelling of its SHA that the lake holds.}
  title: {type: text, doc: "The first line of its message, if known."}
  author_name: {type: text, doc: "Its author's name, if known."}
  author_email: {type: text, doc: "Its author's address, if known."}
  authored_at: {type: time, doc: "When it was written, if known."}
