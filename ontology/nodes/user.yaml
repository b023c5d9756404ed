node: User
doc: An account, of a person or a bot.
table: gl_user
source: siphon_users
card: {reference: "if(username = '', concat('user:', toString(id)), concat('@', username))", title: name}
properties:
  username: {type: text, doc: The name after the @; empty if the source knows only the id.}
  email: {type: text, doc: The primary address.}
  name: {type: text, doc: The display name.}
  first_name: {type: text, doc: The given name.}
  last_name: {type: text, doc: The family name.}
  created_at: {type: time, doc: When the account was made.}
  updated_at: {type: time, doc: When the account last changed.}
  state: {type: label, doc: "Active, blocked, banned and so on."}
  avatar_url: {type: optional text, from: avatar, doc: The picture's file name or address.}
  public_email: {type: text, doc: The address on the profile.}
  preferred_language: {type: text, doc: The language of the user's GitLab pages.}
  last_activity_on: {type: date, doc: The last day the account was used.}
  private_profile: {type: bool, doc: Whether the profile hides its activity.}
  is_admin: {type: bool, from: admin, doc: Whether it administers the instance.}
  is_auditor: {type: bool, from: auditor, doc: Whether it can read everything.}
  is_external: {type: bool, from: external, doc: Whether it sees only what it is invited to.}
  user_type: {type: enum, doc: "Human, or which kind of bot."}
