// Which owners' SystemNote rows a set of changes can alter. A Commit is given as its family.
#pragma once

#include "index/changes.h"
#include "index/notes/directory.h"
#include "index/notes/stored_rows.h"
#include "index/options.h"

namespace weft {

// `described` are the notes whose metadata changed.
NodeSets AffectedOwners(const Pass& pass, const Pipeline& pipeline, const NoteOptions& options, Directory& directory,
                        const StoredRows& stored, Changes& changes, const Ids& described);

// Every owner that the lake has, or had, in these places.
NodeSets OwnersIn(const Pass& pass, const Pipeline& pipeline, const Ids& places, const Filing& filing);

}  // namespace weft
