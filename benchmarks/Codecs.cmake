# The rows for image files. Peers.cmake comes first, because it finds CUDA.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
target_sources(clkit_bench PRIVATE image/photo/camera.cpp image/photo/codecs.cpp)
target_link_libraries(clkit_bench PRIVATE JPEG::JPEG PNG::PNG)

if(CLKIT_CUDA_PEERS)
    target_sources(clkit_bench PRIVATE cuda/nvjpeg.cu)
    target_link_libraries(clkit_bench PRIVATE CUDA::nvjpeg)
endif()
