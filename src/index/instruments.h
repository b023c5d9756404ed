// What indexing reports to Prometheus. The names are those of GitLab's catalogue; docs/service.md lists them.
#pragma once

#include "base/metrics.h"

namespace weft {

constexpr Histogram kPipelineDuration{"gkg_indexer_sdlc_pipeline_duration_seconds", "Time of one run of a pipeline."};
constexpr Histogram kHandlerDuration{"gkg_indexer_sdlc_handler_duration_seconds",
                                     "Time spent on a request, waiting included."};
constexpr Histogram kTransformDuration{"gkg_indexer_sdlc_transform_duration_seconds",
                                       "Time spent resolving commits and relations.", true};
constexpr Histogram kLakeQueryDuration{"gkg_indexer_sdlc_datalake_query_duration_seconds",
                                       "Time of a read of the lake.", true};
constexpr Counter kLakeBytes{"gkg_indexer_sdlc_datalake_query_bytes_total", "Bytes that reads of the lake returned."};
constexpr Counter kRowsProcessed{"gkg_indexer_sdlc_pipeline_rows_processed_total", "Lake rows loaded or followed."};
constexpr Counter kPipelineErrors{"gkg_indexer_sdlc_pipeline_errors_total",
                                  "Failed runs, and notes that could not be parsed."};
constexpr Counter kEdgesEmitted{"gkg_indexer_sdlc_edges_emitted_total", "Live edges written."};
constexpr Counter kUnknownActions{"gkg_indexer_sdlc_system_notes_unknown_action_total",
                                  "Notes read whose action weft does not know."};
constexpr Gauge kLag{"gkg_indexer_sdlc_watermark_lag_seconds",
                     "Age of the oldest change or load that a pipeline has not finished."};
constexpr Gauge kWorstLag{"gkg_indexer_sdlc_watermark_worst_lag_seconds",
                          "The greatest lag of any pipeline in any namespace."};
constexpr Counter kAuditedRows{"weft_audit_rows_written_total", "Rows that the rolling audit wrote."};

}  // namespace weft
