#include "tests/fuzz/model.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

namespace tor::fuzz::model {
namespace {

using Form = NumberType::Form;

Blob varint_bytes(Form form, Number value, std::size_t least_size) {
  Blob groups;
  for (bool done = false; !done || groups.size() < least_size;) {
    groups += static_cast<char>(value & 0x7F);
    value >>= 7;
    done = value == (form == Form::sleb && (groups.back() & 0x40) != 0 ? -1 : 0);
  }
  if (form == Form::vlq) std::ranges::reverse(groups);
  for (std::size_t at = 0; at + 1 < groups.size(); ++at) groups[at] |= '\x80';
  return groups;
}

bool inflates_to(const Blob& stream, const Blob& plain) {
  Blob found(plain.size() + 1, '\0');
  uLongf size = found.size();
  uLong taken = stream.size();
  return uncompress2(reinterpret_cast<Bytef*>(found.data()), &size,
                     reinterpret_cast<const Bytef*>(stream.data()), &taken) == Z_OK &&
         taken == stream.size() && found.substr(0, size) == plain;
}

}  // namespace

void Row::for_each(const std::function<void(Row&)>& visit) {
  visit(*this);
  for (auto& [table, list] : lists) {
    for (Row& row : list.rows) row.for_each(visit);
  }
}

void Job::require(bool holds, const std::string& what) {
  if (!holds && result.fault.empty()) result.fault = what;
}

const Json& Out::cell(Row& row, const std::string& name, const std::function<Json(Random&)>& make) {
  row.used.insert(name);
  if (!row.cells.contains(name)) row.cells[name] = make(job.random);
  return row.cells[name];
}

std::vector<Row>& Out::list(Row& row, const std::string& table, std::size_t least,
                            std::size_t most) {
  row.used.insert(table);
  const bool is_new = !row.lists.contains(table);
  List& own = row.lists[table];
  own.least = least;
  own.most = most;
  own.rows.resize(is_new ? job.random.between(least, most)
                         : std::clamp(own.rows.size(), least, most));
  return own.rows;
}

void Out::derive(Row& row, const std::string& name, Number value) {
  job.settle(row.derived[name], value);
}

Number Out::oddity(Row& row, const std::string& name, std::uint64_t limit) {
  return row.kept.try_emplace(name, job.is_original ? job.random.below(limit) : 0).first->second;
}

Number Out::original(Row& row, const std::string& name, Number now) const {
  return job.is_original ? row.kept[name] = now : row.kept[name];
}

void Out::number(Row& row, const std::string& name, const NumberType& type, Number value) {
  job.require(value >= type.least() && value <= type.most(), name + " does not fit");
  job.names[name] = value;
  if (type.form == Form::bits) return bits(value, type.bits);
  if (type.form == Form::word) {
    Blob word = fixtures::le(static_cast<std::uint64_t>(value),
                             static_cast<std::size_t>(type.bits + 7) / 8);
    if (type.word.ends_with("be") || (big_endian && !type.word.ends_with("le")))
      std::ranges::reverse(word);
    bytes += word;
  } else if (type.form == Form::text) {
    const char* const digits = type.base == 8 ? "{:o}" : type.base == 16 ? "{:x}" : "{}";
    const std::string text = fmt::format(fmt::runtime(digits), value);
    const std::size_t room = 8 - text.size();
    // A field has one style, which new rows follow if the original shows it.
    const Number style = oddity(job.root, name, 4);
    bytes += style == 0   ? Blob(room, '0') + text
             : style == 1 ? Blob(room, ' ') + text
             : style == 2 ? text + Blob(room, ' ')
                          : Blob(room - 1, '0') + text + '\0';
  } else {
    Blob spelt = varint_bytes(type.form, value, oddity(row, name, 6) == 1 ? 4 : 1);
    if (job.resizes_varints) derive(row, name + " width", std::ssize(spelt));
    spelt.resize(static_cast<std::size_t>(row.derived[name + " width"]));
    bytes += spelt;
  }
}

void Out::bits(Number value, int count) {
  for (int done = 0; done < count; ++done) {
    if (spare_bits == 0) {
      bytes += '\0';
      spare_bits = 8;
    }
    --spare_bits;
    const Number bit = value >> (low_bit_first ? done : count - 1 - done) & 1;
    bytes.back() =
        static_cast<char>(bytes.back() | bit << (low_bit_first ? 7 - spare_bits : spare_bits));
  }
}

void Out::slack(Row& row, const std::string& name, Number start, Number total, Number mark) {
  const Number used = size() - start;
  job.require(used <= total, name + " has no room");
  const Number junk_from = std::max(used, original(row, name + " used", used)) + mark;
  const bool has_junk = oddity(row, name + " junk", 2) == 1;
  for (Number at = used; at < total; ++at) bytes += has_junk && at >= junk_from ? '\xDD' : '\0';
}

Out Out::apart(Area& in, Piece* as) const {
  return {job, &in, as, parent, big_endian, low_bit_first};
}

Number Out::add_piece(Row& row, const std::string& name, Area& in, Number alignment, bool to_next,
                      const Step& write) {
  Piece& own = row.pieces[name];
  if (job.is_first_pass) in.pieces.push_back(&own);
  own.field = name;
  own.alignment = alignment;
  // Pieces on even offsets may be taken for aligned, and a pad takes this back too.
  if (job.is_original) own.is_tight = own.at % 2 != 0;
  Out inner = apart(in, &own);
  write(row, inner);
  own.is_tight = own.is_tight || to_next || alignment > 1;
  job.settle(own.bytes, inner.bytes);
  if (!job.is_original) return own.at;
  own.old_at = own.at;
  own.had_bytes = !own.bytes.empty();
  if (own.rank == 0) own.rank = static_cast<Number>(job.random.between(1, 1 << 30));
  if (own.had_bytes && own.rank % 4 == 0 && alignment == 1 && !to_next) in.gaps.insert(own.rank);
  return own.at;
}

Blob Out::substream(Row& row, const std::string& name, const Step& write) const {
  Out inner = apart(row.areas[name], nullptr);
  write(row, inner);
  inner.place();
  return inner.bytes;
}

/// Pieces keep their order and the bytes between them. Where new ones go is the writer's choice.
void Out::place() {
  const Blob junk = "\xEE junk \xEE\xEE\xEE";
  std::ranges::stable_sort(area->pieces, {}, [](const Piece* one) {
    return std::pair(one->chosen.value_or(one->rank), !one->bytes.empty());
  });
  auto gap = area->gaps.begin();
  Number last_rank = 0;
  for (Piece* one : area->pieces) {
    // An empty one may lie anywhere, but a new one is placed as the others are.
    if (one->bytes.empty() && (job.is_original || one->old_at >= 0)) {
      job.settle(one->at, one->chosen.value_or(size() - size() % one->alignment));
      continue;
    }
    // Rows do not say which of two pieces of one field was the empty one.
    const bool stays =
        one->had_bytes && std::ranges::none_of(area->pieces, [&](const Piece* other) {
          return other != one && other->field == one->field && other->old_at == one->old_at &&
                 !other->bytes.empty();
        });
    if (stays)
      job.require(std::exchange(last_rank, one->rank) < one->rank, "pieces changed their order");
    for (; gap != area->gaps.end() &&
           (stays ? *gap <= one->rank : size() + std::ssize(junk) <= one->chosen);
         ++gap)
      bytes += junk;
    while (size() % one->alignment != 0 || (!one->is_tight && size() < one->chosen)) bytes += '\0';
    job.settle(one->at, size());
    bytes += one->bytes;
  }
  for (; gap != area->gaps.end(); ++gap) bytes += junk;
  job.settle(area->size, size());
}

/// A stream stays as it was while it can. After that, any will do that zlib inflates rightly.
Blob Out::zlib(Row& row, const std::string& name, const Blob& plain) const {
  std::vector<Blob>& known = row.streams[name];
  for (const Blob& stream : known) {
    if (inflates_to(stream, plain)) return stream;
  }
  Blob stream(compressBound(plain.size()), '\0');
  uLongf length = stream.size();
  compress2(reinterpret_cast<Bytef*>(stream.data()), &length,
            reinterpret_cast<const Bytef*>(plain.data()), plain.size(), 1);
  stream.resize(length);
  if (job.is_original) known = {stream};
  return stream;
}

Written write(const Page& page, Row& root, Random& random, bool is_original) {
  root.for_each([](Row& row) {
    row.used.clear();
    row.derived.clear();
    for (auto& [name, area] : row.areas) area.pieces.clear();
  });
  Job job{random, root, is_original};
  job.pools["entry"] = &root.areas["entry"];
  constexpr int most_passes = 80;
  for (int pass = 0; pass < 2 || ((job.has_changed || !job.resizes_varints) && pass < most_passes);
       ++pass) {
    job.is_first_pass = pass == 0;
    job.resizes_varints = !job.has_changed;
    job.has_changed = false;
    job.result.fault.clear();
    job.result.bytes = Out{job}.substream(root, "entry", page.write);
  }
  job.require(!job.has_changed && job.resizes_varints, "the sizes do not settle");
  root.for_each([](Row& row) {
    const auto is_unused = [&](const auto& one) { return !row.used.contains(one.first); };
    std::erase_if(row.cells, is_unused);
    std::erase_if(row.lists, is_unused);
  });
  return std::move(job.result);
}

}  // namespace tor::fuzz::model
