# Read by wheel builds only (see pyproject.toml); colcon never includes it.

# An isolated build keeps the ROS wheels outside sys.prefix: their prefix is five levels above
# ament_package's __init__.py.
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
    "from pathlib import Path; import ament_package as p; print(Path(p.__file__).parents[4])"
  OUTPUT_VARIABLE build_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(ENV{AMENT_PREFIX_PATH} "${build_prefix}")
list(PREPEND CMAKE_PREFIX_PATH "${build_prefix}")

# The wheels' Python generator targets point at include folders of the machine that built them.
function(drop_foreign_include_folders)
  get_directory_property(imported IMPORTED_TARGETS)
  foreach(name IN LISTS imported)
    if(name MATCHES "__rosidl_generator_py$")
      set_target_properties(${name} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
    endif()
  endforeach()
endfunction()
cmake_language(DEFER CALL drop_foreign_include_folders)
