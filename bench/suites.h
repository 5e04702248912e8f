// The benchmarks. Each prints its tables and returns whether its targets are met.
#pragma once

namespace hfb::bench {

bool start_up(int runs);
bool start_up_rocr_loaded(int runs);
bool start_up_small(int runs);
bool start_up_large(int runs);
bool start_up_growth(int runs);
bool start_up_rocrand(int runs);
bool calls(int runs);
bool llama_first_token(int runs);
bool rocblas_first_sgemm(int runs);
bool idle(int runs);
bool scaling(int runs);
bool spirv_launch(int runs);
bool spirv_warm_start(int runs);
bool cpu_kernels(int runs);
bool list_rocsparse(int runs);
bool outline_rocsparse(int runs);
bool prune_ggml(int runs);
bool shim_rocrand(int runs);
bool shim_rocsparse(int runs);
bool sharing(int runs);
bool headers(int runs);

}  // namespace hfb::bench
