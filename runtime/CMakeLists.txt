# One static library per folder. Each links only the layers below it.
add_subdirectory(base)
add_subdirectory(format)
add_subdirectory(store)
add_subdirectory(forward)
add_subdirectory(device)
add_subdirectory(registry)
add_subdirectory(hip)
add_subdirectory(api)
