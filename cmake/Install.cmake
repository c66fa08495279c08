# Install rules, and the package that find_package(clkit) reads.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clkit)

install(TARGETS clkit_core EXPORT clkit-core)
install(EXPORT clkit-core NAMESPACE clkit:: DESTINATION ${package_folder})
if(CLKIT_IMAGES)
    install(TARGETS clkit EXPORT clkit-images)
    install(EXPORT clkit-images NAMESPACE clkit:: DESTINATION ${package_folder})
endif()
install(DIRECTORY include/clkit DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

configure_package_config_file(cmake/clkitConfig.cmake.in clkitConfig.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(clkitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clkitConfig.cmake ${PROJECT_BINARY_DIR}/clkitConfigVersion.cmake
              cmake/Embed.cmake cmake/WriteEmbedded.cmake
        DESTINATION ${package_folder})

# pkg-config files, which find the prefix from their own place so that it can be moved.
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(clkit_install_pkgconfig pc_name pc_requires pc_libs pc_static_requires pc_static_libs)
    if(NOT BUILD_SHARED_LIBS)
        string(APPEND pc_requires " ${pc_static_requires}")
        string(APPEND pc_libs " ${pc_static_libs}")
    endif()
    configure_file(cmake/clkit.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${pkgconfig_folder})
endfunction()
clkit_install_pkgconfig(clkit-core OpenCL -lclkit_core "" -pthread)
if(CLKIT_IMAGES)
    clkit_install_pkgconfig(clkit clkit-core -lclkit "libjpeg libpng zlib libexif lcms2" "-lgif -ltinyexr")
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_CONTACT "The clkit authors")
    set(CPACK_PACKAGE_VENDOR "The clkit authors")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-opencl-dev, libexif-dev, libgif-dev, libjpeg-dev, liblcms2-dev, libpng-dev, libtinyexr-dev, pkg-config")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
    include(CPack)
endif()
