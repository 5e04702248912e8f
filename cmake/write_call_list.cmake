# cmake -DOUTPUT=FILE -P write_call_list.cmake: the page that lists which HIP calls work.
include(${CMAKE_CURRENT_LIST_DIR}/exports.cmake)

set(page "# HIP calls

`./dev docs` writes this page from `runtime/hip/exports.txt`. [The drop-in](../guides/drop-in.md) says how the supported calls
differ from AMD's.
")

function(add_section title introduction support)
  hfb_exported_names(names "[0-9.]+" ${support})
  list(FILTER names INCLUDE REGEX "^(__)?hip")
  list(LENGTH names count)
  string(APPEND page "\n## ${title} (${count})\n\n${introduction}\n")
  set(line "")
  foreach(name IN LISTS names)
    string(LENGTH "${line} `${name}`" width)
    if(line STREQUAL "" OR width GREATER 120)
      string(APPEND page "${line}\n")
      set(line "`${name}`")
    else()
      string(APPEND line " `${name}`")
    endif()
  endforeach()
  set(page "${page}${line}\n" PARENT_SCOPE)
endfunction()

add_section("Supported" "These work on every backend." yes)
add_section("Passed on to AMD's hipRTC" "Only `libamdhip64.so.5` and `.6` [have these](../guides/drop-in.md#hiprtc)." rtc)
add_section("Not supported"
  "These resolve, so a program that imports one still starts. Calling one returns `hipErrorNotSupported` and logs its name."
  no)
file(WRITE ${OUTPUT} "${page}")
