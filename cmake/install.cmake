# The rules of `cmake --install` and CPack, for the components `library` and `program`.

include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/likeness)
set(notices LICENSE THIRD-PARTY-NOTICES.md CHANGELOG.md)

# Replaces the whole run-time search path of `target`, once it is installed in `directory`.
function(likeness_set_installed_rpath target directory path)
  if(NOT IS_ABSOLUTE ${directory})
    set(directory \${CMAKE_INSTALL_PREFIX}/${directory})
  endif()
  install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}${directory}/$<TARGET_FILE_NAME:${target}>\"
                     NEW_RPATH [[${path}]])")
endfunction()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS likeness_library EXPORT likeness-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT likeness-targets NAMESPACE likeness:: DESTINATION ${package_directory})
configure_file(cmake/likeness-config.cmake.in package/likeness-config.cmake @ONLY)
write_basic_package_version_file(package/likeness-config-version.cmake
  COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_directory})
install(FILES ${notices} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/liblikeness-dev)

if(LIKENESS_PROGRAM)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
  install(TARGETS likeness)
  install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/likeness)
  install(FILES ${PROJECT_BINARY_DIR}/likeness.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/likeness.bash RENAME likeness
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES README.md ${notices} TYPE DOC)
  install(DIRECTORY docs TYPE DOC)

  # A GCC that is not the system's own has a newer libstdc++, which must be installed with the program.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${runtime} runtime)
  if(NOT runtime MATCHES "^(/usr)?/lib")
    install(FILES ${runtime} RENAME libstdc++.so.6 DESTINATION ${private_directory})
    # Such a GCC may add its own directory to the search path. INSTALL_RPATH would keep that, and
    # would pad the path in the build tree with empty entries, which mean the working directory.
    set(search_path $ORIGIN/${private_directory_from_bindir})
    target_link_options(likeness PRIVATE LINKER:-rpath,${search_path})
    likeness_set_installed_rpath(likeness ${CMAKE_INSTALL_BINDIR} ${search_path})
    likeness_set_installed_rpath(likeness_window_module ${private_directory} "")
  endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "the likeness authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME likeness)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The program, with its example configs and its manual.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS fonts-dejavu-core)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ffmpeg)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME liblikeness-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static C++ library, its headers and its CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS
  "libhwy-dev, libfmt-dev, nlohmann-json3-dev, libtomlplusplus-dev")
if(LIKENESS_TBB)
  string(APPEND CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS ", libtbb-dev")
endif()

if(LIKENESS_NATIVE)
  set(CPACK_LIKENESS_PORTABLE_DIRECTORY ${PROJECT_BINARY_DIR}/portable)
  set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/portable-package.cmake)
  configure_file(cmake/portable-package.cmake.in ${CPACK_PROJECT_CONFIG_FILE} @ONLY)
endif()
include(CPack)
