# Writes OUTPUT, which names the version and the commit, and holds hashes of the sources.
# A report records those that it rests on, so that `tor report --check` can tell when it is stale.
cmake_minimum_required(VERSION 3.25)

set(judging codec/base codec/pages codec/core codec/layout harness/support harness/corpus
            harness/store harness/verify harness/sql harness/jobs/report)
# These only show or compare results that are already there.
set(showing changes citations claim_sections comparison document figures forms html index markdown
            pictures recheck style summary verdict version_1 write)
list(JOIN showing "|" showing)

file(GLOB_RECURSE sources RELATIVE "${SOURCE_DIR}" "${SOURCE_DIR}/codec/*.?pp"
     "${SOURCE_DIR}/codec/*.def" "${SOURCE_DIR}/harness/*.?pp")
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
list(SORT sources)
set(whole "")
set(formats "")
foreach(source IN LISTS sources)
  file(READ "${SOURCE_DIR}/${source}" text)
  string(REPLACE "\r\n" "\n" text "${text}")
  string(SHA256 hash "${text}")
  set(line "${hash}  ${source}\n")
  string(APPEND whole "${line}")
  if(source MATCHES "^codec/formats/([^/]+)/")
    set(format ${CMAKE_MATCH_1})
    list(APPEND formats ${format})
    string(APPEND listing_${format} "${line}")
    string(REGEX MATCHALL "#include \"codec/formats/[^/\"]+/" included "${text}")
    list(TRANSFORM included REPLACE "^.*/([^/]+)/$" "\\1")
    list(APPEND uses_${format} ${included})
  elseif(NOT source MATCHES "^harness/jobs/report/(${showing})\\.")
    string(REGEX MATCH "^[^/]+/(jobs/)?[^/]+" folder "${source}")
    string(APPEND listing_${folder} "${line}")
  endif()
endforeach()
string(SHA256 program_hash "${whole}")

set(parts "")
foreach(folder IN LISTS judging)
  string(SHA256 hash "${listing_${folder}}")
  string(APPEND parts "    {\"${folder}\", \"\", \"${hash}\"},\n")
endforeach()

# A format's hash also covers each format whose headers it includes, however indirectly.
list(REMOVE_DUPLICATES formats)
foreach(format IN LISTS formats)
  set(waiting ${format})
  set(reached "")
  set(listing "")
  while(waiting)
    list(POP_FRONT waiting next)
    if(NOT next IN_LIST reached)
      list(APPEND reached ${next})
      list(APPEND waiting ${uses_${next}})
      string(APPEND listing "${listing_${next}}")
    endif()
  endwhile()
  string(SHA256 hash "${listing}")
  string(APPEND parts "    {\"codec/formats/${format}\", \"${format}\", \"${hash}\"},\n")
endforeach()

set(commit "")
if(EXISTS "${SOURCE_DIR}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                  WORKING_DIRECTORY "${SOURCE_DIR}" OUTPUT_VARIABLE commit
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit "unknown")
endif()

file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "harness/support/build_info.hpp"

constexpr tor::CodePart code_parts[] = {
${parts}};

const tor::BuildInfo tor::build_info{"${VERSION}", "${commit}", "${program_hash}", code_parts};
]])
