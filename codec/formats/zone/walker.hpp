#pragma once

#include "codec/formats/zone/memory.hpp"

namespace tor::zone {

/// Walks the load-order tables as the game's loader would. It decides what comes next and where it
/// goes in memory; a subclass moves the bytes, from the body to rows or from rows to the body.
class Walker {
 public:
  explicit Walker(const Layouts& layouts) : layouts_(layouts) {}
  virtual ~Walker() = default;
  Walker(const Walker&) = delete;
  Walker& operator=(const Walker&) = delete;

 protected:
  /// One record in the body, and its row.
  struct Instance {
    const Layout* layout = nullptr;
    std::size_t at = 0;
    std::size_t row = 0;
    std::size_t children = 0;  ///< Where the instances embedded in it start.
  };

  /// One field of one record.
  struct Site {
    Instance owner;
    const Field& field;
    std::string path;

    std::size_t at() const { return owner.at + field.at; }
  };

  /// Records that lie one after another.
  struct Run {
    const Layout& layout;
    std::uint64_t count = 1;
    const std::string& path;
    bool indexed = false;
    const Site* site = nullptr;  ///< What leads to them. Null for the list.
    std::size_t zeros = 0;       ///< How many follow them, for a stub.

    std::string path_of(std::uint64_t element) const;
  };

  /// An asset that has no table, and so ends the walk.
  struct Untabulated {
    std::string path;
    Cell type = 0;
  };

  std::optional<Untabulated> walk();

  /// After a walk that ended early: a hash of all that the rest of the body depends on. That is
  /// the layout of the blocks, and the counts, pointers and types of the records still open.
  std::uint64_t fingerprint();

  /// The cursors that a relative reference counts from. Null outside an asset.
  const Memory::Cursors* reference_base() const { return root_.layout ? &base_ : nullptr; }

  /// "a string", "24 bytes" or "an asset of type image".
  std::string describe(Shape wanted) const;

  /// The body, up to at least offset().
  virtual const std::uint8_t* body() = 0;
  virtual std::size_t offset() const = 0;
  [[noreturn]] virtual void fail(const Site& site, Rule rule, std::string message) = 0;

  /// Returns the row of the run's first record.
  virtual std::size_t open_rows(const Run& run) = 0;
  virtual void move_piece(const Layout& layout, std::size_t row, const Piece& piece) = 0;
  virtual void move_zeros(std::size_t count) = 0;
  virtual void move_string(const Site& site) = 0;
  virtual void move_bytes(const Site& site, std::uint64_t size) = 0;
  virtual std::uint64_t move_count(const Site& site) = 0;
  virtual void move_reference(const Site& site, Shape wanted) = 0;
  virtual bool stub_follows(const Site& site, const AssetType& type) = 0;

  // What only a decoder needs to hear of.
  virtual void on_read(const std::string& /*path*/, std::size_t /*body_offset*/,
                       std::optional<Address> /*address*/, std::uint64_t /*size*/) {}
  virtual void on_array_of(const Layout& /*element*/) {}
  virtual void on_claim(const PageTable& /*table*/, const std::string& /*name*/) {}

  const Layouts& layouts_;
  Memory memory_;

 private:
  /// Where a run lies in the body and in memory, and the block that its strings go to.
  struct Scope {
    std::size_t body_offset = 0;
    std::optional<Address> address;
    std::size_t block = main_block;
  };

  void load_records(const Run& run, const Scope& scope);
  void move_records(const Run& run, std::size_t first);
  void visit(const Run& run, std::size_t first, const Scope& scope);
  void step(const Site& site, const Scope& scope);
  void load_string(const Site& site, std::uint64_t pointer, const Scope& scope);
  void load_array(const Site& site, std::uint64_t pointer);
  void load_asset(const Site& site, std::uint64_t pointer, const Scope& scope);

  /// False for a back reference, which it resolves.
  bool follows(const Site& site, std::uint64_t pointer, Shape wanted);
  std::uint64_t evaluate(const Site& site, const Count& count);
  std::uint64_t stream_count(const Site& site);
  Address take(const Site& site, std::size_t block, std::size_t align, std::uint64_t size);

  std::vector<Instance> instances_;  ///< A stack of the runs being visited.
  Instance root_;                    ///< Of the innermost open asset.
  Memory::Cursors base_{};
  std::size_t depth_ = 0;
  std::uint64_t stub_zeros_ = 0;
};

}  // namespace tor::zone
