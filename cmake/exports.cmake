# Turns runtime/hip/exports.txt into the files that depend on it.
set(HFB_EXPORTS_TABLE ${CMAKE_CURRENT_LIST_DIR}/../runtime/hip/exports.txt)

# The version nodes of AMD's library, oldest first. There is no 7.0.
set(HFB_HIP_NODES 4.2 4.3 4.4 4.5 5.0 5.1 5.2 5.3 5.5 5.6 6.0 6.1 6.2 6.4 6.5 7.1 7.2)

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

# The core library's script puts each symbol in its node. With NODES_ONLY, for a compat library, the nodes are empty.
function(hfb_write_version_script path)
  cmake_parse_arguments(PARSE_ARGV 1 arg NODES_ONLY "" "")
  set(text "")
  set(parent "")
  if(NOT arg_NODES_ONLY)
    # Programs ask for libomptarget's functions in its node, and for libsycl's in none.
    string(CONCAT text
      "HIP_FATBIN_0.1 { global: hfb_*; __sycl_register_lib; __sycl_unregister_lib; local: *; };\n"
      "HIP_FATBIN_PRIVATE { __hfb_*; };\n"
      "VERS1.0 { __tgt_register_lib; __tgt_unregister_lib; };\n")
  endif()
  foreach(node IN LISTS HFB_HIP_NODES)
    string(APPEND text "hip_${node} {\n")
    if(NOT arg_NODES_ONLY)
      hfb_exported_names(names ${node} "[a-z]+")
      foreach(name IN LISTS names)
        string(APPEND text "  ${name};\n")
      endforeach()
    endif()
    string(APPEND text "} ${parent};\n")
    set(parent hip_${node})
  endforeach()
  file(CONFIGURE OUTPUT ${path} CONTENT "${text}")
endfunction()
