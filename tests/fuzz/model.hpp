// A second, slow and simple writer for pages, to check the engine against. It must include nothing
// from codec/. It writes the whole file again and again, until no derived number changes.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "fixtures/generator/fixture_set.hpp"
#include "harness/support/json.hpp"

namespace tor::fuzz::model {

using fixtures::Blob;
using fixtures::Random;
using Number = std::int64_t;

struct Piece {
  Blob bytes;
  Number at = 0;
  Number alignment = 1;
  std::string field;
  Number old_at = -1;
  Number rank = 0;  ///< Its order in the original.
  bool had_bytes = false;
  bool is_tight = false;         ///< Nothing gives a writer cause to put zeros before it.
  std::optional<Number> chosen;  ///< Where the engine put it, which place() takes if it is allowed.
};

/// The entry or a substream.
struct Area {
  std::vector<Piece*> pieces;
  std::set<Number> gaps;  ///< The ranks of the pieces that had unexplained bytes before them.
  Number size = 0;
};

struct Row;

struct List {
  std::size_t least = 0;
  std::size_t most = 0;
  std::vector<Row> rows;
};

/// A tree of values. Writing makes up what it lacks, so erasing a cell is an edit of it.
struct Row {
  std::map<std::string, Json> cells;
  std::map<std::string, List> lists;  ///< By the name of their table.
  std::map<std::string, Piece> pieces;
  std::map<std::string, Area> areas;
  std::map<std::string, Number> derived;
  std::map<std::string, Number> kept;  ///< How the original was laid out, which cells do not say.
  std::map<std::string, std::vector<Blob>> streams;  ///< The original's, then the engine's.
  std::set<std::string> used;                        ///< The cells and lists that were written.
  Json line;                                         ///< As the engine exported it.

  void for_each(const std::function<void(Row&)>& visit);
};

struct Written {
  Blob bytes;
  std::string fault;            ///< Why no file can hold these values. Empty if one can.
  std::set<std::string> lines;  ///< Those of the page that were used.
};

/// What all parts of one write share.
struct Job {
  Random& random;
  Row& root;
  bool is_original = false;
  Written result;
  bool is_first_pass = true;
  bool has_changed = false;
  bool resizes_varints = true;  ///< Only once all else has settled, so that they come out short.
  std::map<std::string, Number> names;  ///< The latest value of each number.
  std::map<std::string, Area*> pools;

  void require(bool holds, const std::string& what);

  template <class T>
  void settle(T& slot, const T& value) {
    has_changed = has_changed || slot != value;
    slot = value;
  }
};

struct NumberType {
  enum class Form { word, bits, uleb, sleb, vlq, text };

  std::string word;
  Form form = Form::word;
  int bits = 8;  ///< Of the values that the model puts in it.
  bool is_signed = false;
  int base = 10;

  Number least() const { return is_signed ? -most() - 1 : 0; }
  Number most() const { return (Number{1} << (bits - (is_signed ? 1 : 0))) - 1; }
};

struct Out;
using Step = std::function<void(Row&, Out&)>;

/// The bytes of the entry, a substream or a piece.
struct Out {
  Job& job;
  Area* area = nullptr;
  Piece* piece = nullptr;
  Row* parent = nullptr;
  bool big_endian = false;
  bool low_bit_first = false;
  Blob bytes;
  int spare_bits = 0;

  Number size() const { return std::ssize(bytes); }
  Number here() const { return (piece != nullptr ? piece->at : 0) + size(); }

  const Json& cell(Row& row, const std::string& name, const std::function<Json(Random&)>& make);
  std::vector<Row>& list(Row& row, const std::string& table, std::size_t least, std::size_t most);
  void derive(Row& row, const std::string& name, Number value);

  /// An oddity of layout: below `limit` in the original, the same after an edit, 0 in a new row.
  Number oddity(Row& row, const std::string& name, std::uint64_t limit);

  /// What this was in the original; 0 in a new row.
  Number original(Row& row, const std::string& name, Number now) const;

  void number(Row& row, const std::string& name, const NumberType& type, Number value);
  void bits(Number value, int count);

  /// Fills up what began at `start`. Bytes that are not zero stay where they lay, after `mark`
  /// NULs.
  void slack(Row& row, const std::string& name, Number start, Number total, Number mark);

  /// Returns its offset.
  Number add_piece(Row& row, const std::string& name, Area& in, Number alignment, bool to_next,
                   const Step& write);

  /// Returns its bytes, with those of its pieces.
  Blob substream(Row& row, const std::string& name, const Step& write) const;

  Blob zlib(Row& row, const std::string& name, const Blob& plain) const;

 private:
  Out apart(Area& in, Piece* as) const;
  void place();
};

struct Page {
  std::string text;
  Step write;
};

/// A page that mixes all of the language at random, with the steps that write its files.
Page compose_page(Random& random);

/// An original gets oddities of layout at random. An edited tree keeps those that it had.
Written write(const Page& page, Row& root, Random& random, bool is_original);

}  // namespace tor::fuzz::model
