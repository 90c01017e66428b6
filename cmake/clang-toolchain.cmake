# Clang 22 with the libstdc++ of the GCC that the other builds use. Clang alone would select the
# distribution's, which is older.

set(CMAKE_CXX_COMPILER clang++-22)

find_program(gcc NAMES $ENV{CXX} c++ NO_CACHE REQUIRED)
foreach(library libgcc.a libstdc++.so)
  execute_process(COMMAND ${gcc} -print-file-name=${library}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${path} path)
  cmake_path(GET path PARENT_PATH ${library}_directory)
endforeach()
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${libgcc.a_directory})
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-L${libstdc++.so_directory} -Wl,-rpath,${libstdc++.so_directory}")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
