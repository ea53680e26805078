// rulenav replaces or deletes only files that it wrote, and that nobody has changed since.
//
// The checksum of an output FOLDER/NAME is kept in FOLDER/.rulenav/NAME.checksum, so it is copied
// with the folder. Journals, which grow in place, have none: they are known by how they begin, as
// are the outputs of earlier releases.

#pragma once

#include <functional>
#include <initializer_list>
#include <string_view>

#include "rulenav/core/files.h"

namespace rulenav {

/// Tells, from the first 128 KiB of a file, whether rulenav wrote it.
using Signature = std::function<bool(std::string_view start)>;

/// JSON with a "format" and one of these keys.
Signature json_with(std::initializer_list<std::string_view> keys);
Signature containing(std::string_view text);

/// False if there is no such file.
bool has_signature(const fs::path& file, const Signature& signature);

/// Refuses to go on if writing `file` would replace one that has contents and not the signature.
void refuse_stranger(const fs::path& file, const Signature& signature);

[[noreturn]] void fail_on_stranger(const fs::path& file);

/// Whether the file exists, has a checksum, and no longer matches it.
bool is_edited(const fs::path& file);

/// Whether there is no such file, or it is as rulenav wrote it. One without a checksum must be
/// empty or have the signature `older`. Give none where edits are likely: it cannot see them.
bool is_replaceable(const fs::path& file, const Signature& older = {});

/// Refuses to go on unless `is_replaceable`. Call it for every output before the work begins.
void check_replaceable(const fs::path& file, const Signature& older = {});

/// Writes a file atomically, with its checksum; a kill at any point leaves it replaceable. It
/// refuses to change a file that is not replaceable.
void write_output(const fs::path& file, std::string_view contents, const Signature& older = {});

/// For `contents` that were made from the file itself, and so carry any edits on. It never refuses,
/// and a file that was not replaceable stays so.
void update_output(const fs::path& file, std::string_view contents);

/// Deletes a replaceable file and its checksum. It leaves any other, and returns false.
bool remove_output(const fs::path& file, const Signature& older = {});

/// Refuses a name whose extension promises another format, such as HTML in a .csv.
void check_extension(const fs::path& file, std::initializer_list<std::string_view> fitting);

}  // namespace rulenav
