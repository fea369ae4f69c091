#include "harness/store/member_hashes.hpp"

#include "harness/corpus/archive.hpp"
#include "harness/support/hash.hpp"

namespace tor {

Json member_hashes_json(const Node& root) {
  Json::Array members;
  for (const Archive& archive : archives_in(root)) {
    for (const Node* member : archive.members) {
      members.emplace_back(Json::Object{{"entry", member->entry},
                                        {"size", member->source.size()},
                                        {"sha256", sha256(member->source)}});
    }
  }
  return members;
}

MemberHashes read_member_hashes(const Json& manifest) {
  MemberHashes hashes;
  for (const Json& member : manifest["members"].array())
    hashes[member["entry"].string()] = {member["size"].count(), member["sha256"].string()};
  return hashes;
}

}  // namespace tor
