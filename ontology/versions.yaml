# The fingerprint of each schema version, oldest first. A test gives the line to add after a change.
- 4514149733342552551
