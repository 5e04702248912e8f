// A hipRTC program that does what its arguments say, in order, and prints the results.
//
//   header NAME TEXT, name NAME, expression TEXT, option TEXT    prepare the next compile
//   compile SOURCE, compile-file FILE                            prints the log, any error and the lowered names
//   link                                                         joins the bitcode of the compiles so far
//   run KERNEL                                                   prints what one thread writes through its int*
//   hostile                                                      ignores SIGCHLD, blocks the rest and closes stdin
#include <hip/hiprtc.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Request {
  const char* name = nullptr;
  std::vector<const char*> header_names, headers, expressions, options;
};

bool succeeds(hiprtcResult result) {
  if (result != HIPRTC_SUCCESS) std::cout << hiprtcGetErrorString(result) << '\n';
  return result == HIPRTC_SUCCESS;
}

std::string part_of(hiprtcProgram program, decltype(&hiprtcGetCodeSize) get_size, decltype(&hiprtcGetCode) get) {
  std::size_t size = 0;
  if (get_size(program, &size) != HIPRTC_SUCCESS) return {};
  std::string bytes(size, 'x');
  succeeds(get(program, bytes.data()));
  return bytes;
}

class Client {
 public:
  void compile(const char* source, const Request& request) {
    hiprtcProgram program = nullptr;
    if (!succeeds(hiprtcCreateProgram(&program, source, request.name, static_cast<int>(request.headers.size()),
                                      request.headers.data(), request.header_names.data()))) {
      return;
    }
    for (const char* expression : request.expressions) succeeds(hiprtcAddNameExpression(program, expression));
    if (succeeds(hiprtcCompileProgram(program, static_cast<int>(request.options.size()), request.options.data()))) {
      for (const char* expression : request.expressions) {
        const char* name = nullptr;
        if (succeeds(hiprtcGetLoweredName(program, expression, &name))) std::cout << name << '\n';
      }
    }
    const std::string log = part_of(program, hiprtcGetProgramLogSize, hiprtcGetProgramLog);
    std::cout << log.substr(0, log.find('\0'));
    code_ = part_of(program, hiprtcGetCodeSize, hiprtcGetCode);
    bitcode_.push_back(part_of(program, hiprtcGetBitcodeSize, hiprtcGetBitcode));
    succeeds(hiprtcDestroyProgram(&program));
  }

  // The first input goes by way of a file.
  void link() {
    hiprtcLinkState link = nullptr;
    succeeds(hiprtcLinkCreate(0, nullptr, nullptr, &link));
    std::ofstream("first.bc") << bitcode_.front();
    bitcode_.pop_front();
    succeeds(hiprtcLinkAddFile(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, "first.bc", 0, nullptr, nullptr));
    for (std::string& bytes : bitcode_) {
      succeeds(
          hiprtcLinkAddData(link, HIPRTC_JIT_INPUT_LLVM_BITCODE, bytes.data(), bytes.size(), "", 0, nullptr, nullptr));
    }
    void* image = nullptr;
    std::size_t size = 0;
    if (succeeds(hiprtcLinkComplete(link, &image, &size))) code_.assign(static_cast<char*>(image), size);
    succeeds(hiprtcLinkDestroy(link));
  }

  void run(const char* name) const {
    hipModule_t module = nullptr;
    hipFunction_t kernel = nullptr;
    int* out = nullptr;
    int value = 0;
    void* arguments[] = {static_cast<void*>(&out)};
    const bool failed = hipModuleLoadData(&module, code_.data()) || hipModuleGetFunction(&kernel, module, name) ||
                        hipMalloc(&out, sizeof value) ||
                        hipModuleLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr) ||
                        hipMemcpy(&value, out, sizeof value, hipMemcpyDeviceToHost);
    std::cout << (failed ? hipGetErrorName(hipGetLastError()) : std::to_string(value)) << '\n';
  }

 private:
  std::string code_;
  std::deque<std::string> bitcode_;
};

void become_hostile() {
  std::signal(SIGCHLD, SIG_IGN);
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGPIPE);
  sigdelset(&all, SIGTERM);
  sigprocmask(SIG_BLOCK, &all, nullptr);
  close(STDIN_FILENO);
}

}  // namespace

int main(int /*count*/, char** words) {
  Client client;
  Request request;
  while (*++words) {
    const std::string word = *words;
    if (word == "header") {
      request.header_names.push_back(*++words);
      request.headers.push_back(*++words);
    }
    if (word == "name") request.name = *++words;
    if (word == "expression") request.expressions.push_back(*++words);
    if (word == "option") request.options.push_back(*++words);
    if (word == "compile") client.compile(*++words, request);
    if (word == "compile-file") {
      std::ostringstream text;
      text << std::ifstream(*++words).rdbuf();
      client.compile(text.str().c_str(), request);
    }
    if (word.starts_with("compile")) request = {};
    if (word == "link") client.link();
    if (word == "run") client.run(*++words);
    if (word == "hostile") become_hostile();
  }
}
