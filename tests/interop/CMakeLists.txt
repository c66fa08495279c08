# clkit beside an application's own OpenCL code, and beside other libraries.
# The bindings cannot be in one program with exceptions both on and off.
find_package(Boost REQUIRED)
clkit_add_test(bindings_with_exceptions bindings_test.cpp boost_compute_test.cpp)
target_compile_definitions(test_bindings_with_exceptions PRIVATE CL_HPP_ENABLE_EXCEPTIONS)
target_link_libraries(test_bindings_with_exceptions PRIVATE Boost::headers)

clkit_add_test(interop bindings_test.cpp interop_test.cpp)
target_compile_definitions(test_interop PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(test_interop PRIVATE clkit::clkit)
