// Reads one project export, in either layout, into staged rows.
#pragma once

#include <memory>
#include <string>

#include "sources/records/record_reader.h"

namespace weft {

// Reads the file once, front to back, and changes nothing in `lake`. Throws unless it is one whole project export.
std::unique_ptr<RecordReader> ReadExport(const std::string& path, const Database& lake);

}  // namespace weft
