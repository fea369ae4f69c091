#pragma once

#include "harness/jobs/report/model.hpp"

namespace tor::report {

Json json_of(const About& about);
Json json_of(const Results& results);
Json json_of(const Provenance& provenance);
Json json_of(const NamedList<std::string>& texts);

// These throw Json::Error.
About read_about(const Json& json);
Results read_results(const Json& json);

/// The JSON of results without its wording and game content, which no comparison looks at.
Json comparable(Json results);

}  // namespace tor::report
