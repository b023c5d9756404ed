edge: HAS_IDENTIFIER
doc: The weakness goes by that name. Its main one has the link type `primary`.
pipeline: HAS_IDENTIFIER
owner: from
headings: {out: Identifiers, in: Identifies}
rules:
  - {from: {VulnerabilityOccurrence: id}, to: {VulnerabilityIdentifier: primary_identifier_id}, link_type: primary}
  - source: siphon_vulnerability_occurrence_identifiers
    from: {VulnerabilityOccurrence: occurrence_id}
    to: {VulnerabilityIdentifier: identifier_id}
