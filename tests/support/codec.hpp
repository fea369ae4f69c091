#pragma once

#include <gmock/gmock.h>

#include "codec/codec.hpp"
#include "fixtures/generator/fixture_set.hpp"

namespace tor::test {

using fixtures::Blob;
using fixtures::le;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// With the built-in pages.
const Registry& registry();

/// A built-in page with its first `from` replaced, to pass as an outside page.
PageText page_with(const std::string& name, const std::string& from, const std::string& to);

/// The message of the PageError that these pages give; empty if they load.
std::string page_error(const std::vector<PageText>& pages);

/// Decodes a copy of `bytes` that has no spare capacity, so that ASan sees a read past its end.
Tree decode_blob(const Blob& bytes, const DecodeOptions& options = {},
                 std::string_view name = "test.bin", const Registry& with = registry());

/// The same, as this format whatever the bytes look like.
Tree decode_as(std::string_view format, const Blob& bytes, DecodeOptions options = {});

/// Throws if the tree cannot be encoded.
Blob encode_blob(const Tree& tree, const EncodeOptions& options = {});

/// The warnings and risks that encoding gives, then the first RowError as "field: message".
std::vector<std::string> encode_messages(const Tree& tree);

/// The first refusal anywhere in a tree; its rule is empty if there is none.
Refusal first_refusal(const Tree& tree);

/// A table as JSON Lines.
std::string rows_text(const Table& table);

/// What a fixture must be decoded with.
DecodeOptions fixture_options(const std::string& name);

}  // namespace tor::test
