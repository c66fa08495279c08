# Defines clkit_bindings, for the private code that includes OpenCL's C++ bindings.
find_package(OpenCLHeaders REQUIRED)
find_package(OpenCLHeadersCpp REQUIRED)
add_library(clkit_bindings INTERFACE IMPORTED)
target_link_libraries(clkit_bindings INTERFACE OpenCL::HeadersCpp)

if(APPLE)
    # There the bindings include the framework's headers, which cannot be mixed with Khronos's CL/cl.h.
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/khronos/OpenCL/opencl.h CONTENT "#include <CL/opencl.h>\n")
    target_include_directories(clkit_bindings INTERFACE ${PROJECT_BINARY_DIR}/khronos)
endif()
