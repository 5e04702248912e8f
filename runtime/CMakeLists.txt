# One static library per folder. Each links only the layers below it.
add_subdirectory(base)
