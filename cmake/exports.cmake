# Turns runtime/hip/exports.txt into the files that depend on it.
set(HFB_EXPORTS_TABLE ${CMAKE_CURRENT_LIST_DIR}/../runtime/hip/exports.txt)

# The version nodes of AMD's library, oldest first. There is no 7.0.
set(HFB_HIP_NODES 4.2 4.3 4.4 4.5 5.0 5.1 5.2 5.3 5.5 5.6 6.0 6.1 6.2 6.4 6.5 7.1 7.2)

# The calls that return a hipMemoryType, which HIP 6 renumbered. See runtime/hip/compat/hip5_pointers_linux.cpp.
set(HFB_RENUMBERED_CALLS hipPointerGetAttribute hipPointerGetAttributes)

# The names in the rows whose release and support match two regular expressions.
function(hfb_exported_names out release support)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${HFB_EXPORTS_TABLE})
  file(STRINGS ${HFB_EXPORTS_TABLE} rows REGEX "^${release} +${support} ")
  list(TRANSFORM rows REPLACE ".* " "")
  set(${out} ${rows} PARENT_SCOPE)
endfunction()

# Writes a line for each name with this support. In `line`, \\0 stands for the name.
function(hfb_write_names path support line)
  hfb_exported_names(names "[0-9.]+" ${support})
  list(TRANSFORM names REPLACE ".+" "${line}\n")
  string(JOIN "" text ${names})
  file(CONFIGURE OUTPUT ${path} CONTENT "${text}")
endfunction()

# The text of a version script with AMD's nodes, in which each of the further arguments is put where AMD has it.
function(hfb_hip_nodes out)
  set(text "")
  set(parent "")
  foreach(node IN LISTS HFB_HIP_NODES)
    hfb_exported_names(names ${node} "[a-z]+")
    string(APPEND text "hip_${node} {\n")
    foreach(name IN LISTS names)
      if(name IN_LIST ARGN)
        string(APPEND text "  ${name};\n")
      endif()
    endforeach()
    string(APPEND text "} ${parent};\n")
    set(parent hip_${node})
  endforeach()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()
