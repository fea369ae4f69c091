// How the writer makes pieces, substreams and nested entries, and counts the bytes of them all.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "codec/base/text.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {
namespace {

std::optional<Compression> compression_of(const WriteArea& area) {
  const Transform* transform = area.host == nullptr ? nullptr : area.place.field->transform();
  return transform == nullptr ? std::nullopt : transform->compression();
}

}  // namespace

Fragment& PageWriter::add_fragment(WriteArea& area, const FieldOfRow& place) {
  return fragments_.emplace_back(
      Fragment{static_cast<std::uint32_t>(fragments_.size()), place, &area});
}

WriteArea& PageWriter::add_area(const FieldOfRow& place) {
  WriteArea& area = areas_.emplace_back(WriteArea{place, context_.fragment});
  Fragment& content = add_fragment(area, place);
  content.position = content.found_at = 0;
  area.fragments.push_back(&content);
  area.end = &add_fragment(area, place);
  return area;
}

std::vector<Gap> PageWriter::gaps_of_entry() const {
  const Table* table = plan_.tables.gaps_table == none ? nullptr : tables_[plan_.tables.gaps_table];
  ByteSpan bytes = out_.carries(note::gaps_file) ? out_.carried(note::gaps_file) : ByteSpan();
  std::vector<Gap> found;
  for (std::size_t row = 0; table != nullptr && row < table->size(); ++row) {
    const Cell found_at = (*table)[row].get(0).value_or(-1);
    const auto length = static_cast<std::uint64_t>((*table)[row].get(1).value_or(-1));
    if (found_at < 0 || length > bytes.size())
      table->reject(row, "size", "expected a gap that lies in gaps.bin");
    found.push_back({found_at, bytes.first(length)});
    bytes = bytes.subspan(length);
  }
  if (!bytes.empty()) {
    throw RowError{
        .message = fmt::format("gaps.bin has {} that no gap takes", counted(bytes.size(), "byte"))};
  }
  return found;
}

void PageWriter::write_piece(const Field& field, const Row& holder) {
  const FieldOfRow place = holder.at(field);
  WriteArea* area = fragment().area;
  if (const Formula& named = plan_.formula(field, Clause::area)) {
    // That is the substream's end, which lies in no fragment if the substream is absent.
    const Term end = term_of(named.operands.front());
    if (end.fragment == 0)
      place.reject(fmt::format("it must lie in {}, which is absent", named.text()));
    area = fragments_[end.fragment].area;
  }
  const Formula& at = plan_.formula(field, Clause::at);
  std::optional<Solver::Statement> statement;
  end_area_ = area;
  if (!is_unseen(field, Clause::at)) statement = statement_of(Says::offset, at, place);
  end_area_ = nullptr;
  const auto write_into = [&](Fragment& own) {
    const Context outer = context_;
    context_.fragment = &own;
    context_.here = none;
    context_.bounds = {.limit = end_of(*area)};
    write_sized(field, holder);
    align();
    context_ = outer;
    require_memory(holder.table);
  };
  if (statement && pool_.is_for_pool(*statement)) {
    const std::size_t start = pool_.bytes().bytes.size();
    write_into(pool_.bytes());
    return pool_.add_piece(std::move(*statement), start);
  }
  Fragment& piece = add_fragment(*area, place);
  area->fragments.push_back(&piece);
  if (const std::optional<Cell> found_at = holder.cells.get(plan_.cells(field).found_at_column))
    piece.found_at = plan_.solution(at).offset_in(*found_at);
  piece.is_open_ended = plan_.derived[field].is_open_ended;
  write_into(piece);
  if (statement) {
    statement->subject = {.fragment = piece.id};
    piece.statement = solver_.state(std::move(*statement));
  }
  for (Watch* watch = context_.watch; watch != nullptr; watch = watch->outer)
    watch->spans.push_back({&piece, 0, piece.bytes.size()});
}

/// The offset of an optional piece that did not fit cannot follow what it points at.
void PageWriter::require_unmoved(const WriteArea& area) {
  const auto& kept = out_.content().kept;
  if (plan_.tables.gaps_table == none || !area.place.key) return;
  const auto pinned = kept.find(
      {KeptKind::note, plan_.pinned_note(area.host == nullptr ? nullptr : area.place.field),
       *area.place.key});
  if (pinned == kept.end()) return;
  const auto moved = std::ranges::find_if(area.order, [](const WriteArea::Stretch& one) {
    return one.size() > 0 && one.position != one.found_at;
  });
  if (moved == area.order.end() && area.size == pinned->second.length) return;
  const Fragment* const before = moved == area.order.begin() ? nullptr : std::prev(moved)->fragment;
  solver_.fail(
      before != nullptr ? before->place : area.place,
      fmt::format("the edit moves what lay at {}, where an optional piece that did not fit may "
                  "point; keep the lengths, or make the page fit that piece",
                  moved == area.order.end() ? Int{pinned->second.length} : moved->found_at));
}

void PageWriter::write_substream(const Field& field) {
  WriteArea& area = add_area(place_of(field));
  if (const Kept* kept = solver_.find_note(area.place, note::gaps)) {
    std::optional<std::vector<Gap>> gaps = unpack_gaps(kept->bytes);
    if (!gaps) area.place.reject("the note of its gaps is cut short");
    area.gaps = std::move(*gaps);
  }
  const Field& content = field.content();
  const bool is_entry = compression_of(area) && plan_.stream_name(field) == "stream";
  area.stream_index = !is_entry                     ? area.place.key.value_or(none)
                      : plan_.tables.has_lone_entry ? 0
                                                    : required_cell(context_.row, content);
  if (const Formula& argument = plan_.formula(field, Clause::argument)) {
    const std::size_t column = plan_.cells(field).steering_column;
    std::uint8_t byte = 0;
    area.key.append(key_of(
        column != none ? Value{required_cell(context_.row, field, column)} : evaluate(argument),
        argument.is_text(), byte));
  }
  std::optional<Solver::Statement> plain_size;
  if (const Formula& count = plan_.formula(field, Clause::count);
      count && !is_unseen(field, Clause::count))
    plain_size = statement_of(Says::measure, count, area.place, end_of(area));
  remember(plan_.slots[field].area, end_of(area));

  const Context outer = context_;
  const bool keeps_size = !compression_of(area) && plan_.sizes[field].checks_size;
  context_.fragment = area.fragments.front();
  context_.here = none;
  if (keeps_size) area.stated_size = outer.bounds.size;
  context_.bounds = {0, area.stated_size, end_of(area)};
  write(field.item());
  align();
  context_ = outer;
  if (plan_.timings[field].is_self_contained) place_fragments(area, solver_, guesses_);
  if (plain_size) solver_.state(std::move(*plain_size));
  fill(area) ? fragment().bytes.append(stream_of(area)) : reserve_stream(area);
}

/// Leaves zeros for a substream that has numbers or pieces still to come.
void PageWriter::reserve_stream(WriteArea& area) {
  std::size_t guess = none;
  std::size_t length = area.size;
  if (!area.end->position || compression_of(area)) {
    const auto& kept = out_.content().kept;
    const auto old =
        kept.find({KeptKind::stream, plan_.stream_name(*area.place.field), area.stream_index});
    guess = guesses_.add(old != kept.end() ? old->second.bytes.size()
                                           : area.fragments.front()->bytes.size());
    length = guesses_[guess];
  }
  const Solver::Room room{&fragment(), size()};
  fragment().bytes.append_blank(length);
  const auto compute = [this, &area, guess, length, room]() -> Solver::Outcome {
    if (!fill(area)) return {};
    const Rope stream = stream_of(area);
    if (guess != none) guesses_.revise(guess, stream.size());
    if (stream.size() == length) room.fragment->bytes.fill_blank(room.offset, stream);
    return {Value{}};
  };
  solver_.add_computed(compute, room);
}

/// Makes its plain bytes. False if it is not placed yet, or a number in it is not known.
bool PageWriter::fill(WriteArea& area) {
  if (area.is_filled) return true;
  if (!area.end->position || !std::ranges::all_of(area.fragments, [&](const Fragment* one) {
        return solver_.fill_in({one, 0, one->bytes.size()});
      })) {
    return false;
  }
  join_fragments(area, solver_, guesses_, /*consumes=*/false);
  flip_damaged(area);
  return true;
}

Rope PageWriter::stream_of(WriteArea& area) {
  const Field& field = *area.place.field;
  Rope stream;
  Bytes room;
  if (const std::optional<Compression> method = compression_of(area)) {
    const KeptName name{KeptKind::stream, plan_.stream_name(field), area.stream_index};
    const auto old = out_.content().kept.find(name);
    // Compressing is slow, and is of no use in a pass that is known to be wrong.
    const bool is_wasted = !guesses_.are_right() && old != out_.content().kept.end();
    if (is_wasted) {
      stream.borrow(old->second.bytes);
    } else {
      stream = out_.stream(*method, RopeView(area.plain).flat(room), name.index, name.name);
    }
  } else if (field.transform() != nullptr) {
    static_cast<const ByteTransform*>(field.transform())
        ->write(area.key, RopeView(area.plain).flat(room), stream.own().extend(area.size));
  } else {
    stream.append(area.plain);
  }
  area.stream_size = stream.size();
  if (plan_.slots[field].area == none) area.plain = {};
  return stream;
}

void PageWriter::write_entry(const Field& field) {
  std::optional<std::size_t> number;
  if (!plan_.tables.has_lone_entry) number = required_cell(context_.row, field);
  const EncodedInner* member = out_.member(number);
  if (member == nullptr) {
    place_of(field).reject(number ? fmt::format("there is no nested entry {}", *number)
                                  : "its nested entry is missing");
  }
  // A substream inside another may reach to that one's end too.
  for (const Fragment* around = &fragment(); around != nullptr && !plan_.sizes[field].checks_size;
       around = around->area->host)
    around->area->is_open_ended = true;
  fragment().bytes.append(member->bytes);
  fragment().inner_bytes += member->bytes.size();
}

void PageWriter::count_bytes() {
  // A substream comes after the one that it lies in.
  std::unordered_set<const WriteArea*> uncounted;
  std::unordered_set<const WriteArea*> inflated;
  std::uint64_t payload = 0;
  for (const WriteArea& area : areas_) {
    if (area.host != nullptr && (area.host->is_shared || uncounted.contains(area.host->area))) {
      uncounted.insert(&area);
      // The encoder has counted its stream, which is not in the output a second time.
      if (compression_of(area)) payload += area.stream_size;
      continue;
    }
    if (compression_of(area)) payload += area.size;
    if (compression_of(area) || (area.host != nullptr && inflated.contains(area.host->area)))
      inflated.insert(&area);
    out_.count(area.between);
    for (const Fragment* one : area.fragments) {
      if (one->is_shared) continue;
      out_.count(one->tally);
      inflated.contains(&area) ? void(payload -= one->inner_bytes)
                               : out_.count_inner(one->inner_bytes);
    }
  }
  out_.count_payload(payload);
}

}  // namespace tor::layout
