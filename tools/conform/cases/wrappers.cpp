// The wrapper, the handle, and the calls behind a launch.
#include <array>
#include <latch>
#include <list>
#include <map>

#include "tools/conform/cases.h"
#include "tools/conform/module.h"

namespace hfb::tool::conform {
namespace {

void gives_a_handle(CaseContext& context) {
  const Module module(context.embed(1));
  expect(module.handle() != nullptr, "__hipRegisterFatBinary returned null");
  expect_equal(result_of(module.kernel("add"), {40, 2}), 42, "40 + 2");
}

void read_only_wrapper(CaseContext& context) {
  const auto mapped = context.map(Blob(as_text(bytes_of(*context.embed(1)))));
  expect_mark(reinterpret_cast<const hfb_wrapper*>(mapped.data()), 1);
}

void after_first_use(CaseContext& context) {
  const Module early(context.embed(1));
  expect_mark(early.kernel("read_mark"), 1);
  expect_mark(context.embed(2), 2);
}

void many_wrappers(CaseContext& context) {
  std::list<Module> modules;
  std::map<int, Symbol> kernels;
  for (int mark = 1; mark <= 200; ++mark) kernels[mark] = modules.emplace_back(context.embed(mark)).kernel("read_mark");
  for (const int mark : {200, 1, 100}) expect_mark(kernels[mark], mark);
}

void register_while_hidden(CaseContext& context) {
  const auto mapped = context.map(context.bundle(2));
  CaseContext::hide(mapped);
  const Module module(CaseContext::wrap(mapped));
  Symbol kernel = module.kernel("read_mark");
  module.variable("counter");
  CaseContext::reveal(mapped);
  expect_mark(kernel, 2);
}

void register_while_hidden_after_first_use(CaseContext& context) {
  const Module early(context.embed(1));
  expect_mark(early.kernel("read_mark"), 1);
  register_while_hidden(context);
}

void unused_bundle_stays_unread(CaseContext& context) {
  const auto mapped = context.map(context.bundle(1));
  const Module unused(CaseContext::wrap(mapped));
  unused.kernel("read_mark");
  CaseContext::hide(mapped);
  expect_mark(context.embed(2), 2);
}

template <class Field>
auto bad_wrapper(Field hfb_wrapper::* field, std::type_identity_t<Field> value) {
  return [=](CaseContext& context) {
    hfb_wrapper* wrapper = context.embed(1);
    wrapper->*field = value;
    expect_to_fail_alone(context, wrapper);
  };
}

void same_wrapper_same_handle(CaseContext& context) {
  const hfb_wrapper* wrapper = context.embed(1);
  const Module first(wrapper);
  const Module second(wrapper);
  expect(first.handle() == second.handle(), "one wrapper got two handles");
  expect_equal(result_of(first.kernel("count")), 101, "the counter");
  expect_equal(result_of(second.kernel("count")), 102, "the counter, through the second registration,");
}

void counts_references(CaseContext& context) {
  const hfb_wrapper* wrapper = context.embed(1);
  Module first(wrapper);
  Module second(wrapper);
  Symbol count = second.kernel("count");
  expect_equal(result_of(count), 101, "the counter");
  first.unregister();
  expect_equal(result_of(count), 102, "the counter, with one reference left,");
  second.unregister();
  expect_equal(result_of(Module(wrapper).kernel("count")), 101, "the counter, after the last reference went,");
}

void race_for_one_wrapper(CaseContext& context) {
  const hfb_wrapper* wrapper = context.embed(1);
  std::array<std::optional<Module>, kThreads> modules;
  on_threads([&](int thread) { modules.at(static_cast<std::size_t>(thread)).emplace(wrapper); });
  for (const auto& module : modules) expect(module->handle() == modules[0]->handle(), "one wrapper got two handles");
  for (auto& module : std::span(modules).subspan(1)) module.reset();
  expect_mark(modules[0]->kernel("read_mark"), 1);
}

void push_configuration(unsigned seed) { hip::push_configuration.must({seed, 2, 3}, {4, 5, seed}, seed, nullptr); }

void expect_configuration(unsigned seed) {
  dim3 grid;
  dim3 block;
  std::size_t shared_size = 0;
  auto* stream = reinterpret_cast<hipStream_t>(new_symbol());
  hip::pop_configuration.must(&grid, &block, &shared_size, &stream);
  expect(grid.x == seed && grid.y == 2 && grid.z == 3 && block.x == 4 && block.y == 5 && block.z == seed &&
             shared_size == seed && stream == nullptr,
         "the configuration that was popped is not the latest that this thread pushed");
}

// The arguments of a launch are evaluated after its push, and may launch too.
void configurations_nest(CaseContext&) {
  push_configuration(7);
  push_configuration(8);
  expect_configuration(8);
  expect_configuration(7);
}

void configurations_per_thread(CaseContext&) {
  std::latch all_pushed(kThreads);
  on_threads([&](int thread) {
    push_configuration(static_cast<unsigned>(thread) + 1);
    all_pushed.arrive_and_wait();
    expect_configuration(static_cast<unsigned>(thread) + 1);
  });
}

// Newer compilers pass the address of a data word, and older ones that of the stub.
void any_address_is_a_kernel_handle(CaseContext& context) {
  const Module module(context.embed(1));
  expect_mark(module.kernel("read_mark"), 1);
  expect_equal(result_of(module.kernel("add", reinterpret_cast<Symbol>(&push_configuration)), {1, 2}), 3, "1 + 2");
}

void launch_before_registration(CaseContext& context) {
  Symbol kernel = new_symbol();
  expect_refusal(kernel, "a kernel that is not registered");
  const Module module(context.embed(1));
  expect_mark(module.kernel("read_mark", kernel), 1);
}

void name_not_in_image(CaseContext& context) {
  const Module module(context.embed(1));
  Symbol present = module.kernel("read_mark");
  expect_refusal(module.kernel("absent"), "a kernel that the image lacks");
  expect_mark(present, 1);
}

}  // namespace

Cases wrapper_cases() {
  return {
      {"wrapper/gives-a-handle", "C1", gives_a_handle},
      {"wrapper/read-only", "C1", read_only_wrapper},
      {"wrapper/after-first-use", "C2", after_first_use},
      {"wrapper/many", "C2", many_wrappers},
      {"wrapper/bundle-unread-at-start", "R1", register_while_hidden},
      {"wrapper/bundle-unread-after-first-use", "R1", register_while_hidden_after_first_use},
      {"wrapper/unused-bundle-unread", "R1", unused_bundle_stays_unread},
      {"wrapper/bad-magic", "R3", bad_wrapper(&hfb_wrapper::magic, 0x12345678)},
      {"wrapper/bad-version", "R3", bad_wrapper(&hfb_wrapper::version, 99)},
      {"wrapper/null-bundle", "R3", bad_wrapper(&hfb_wrapper::binary, nullptr)},
      {"guard/same-wrapper-same-handle", "R2", same_wrapper_same_handle},
      {"guard/counts-references", "R2", counts_references},
      {"guard/racing-threads", "R2", race_for_one_wrapper},
      {"launch/any-address-is-a-handle", "C3", any_address_is_a_kernel_handle},
      {"launch/configurations-nest", "C4", configurations_nest},
      {"launch/configurations-per-thread", "C4", configurations_per_thread},
      {"launch/before-registration", "R8", launch_before_registration},
      {"launch/name-not-in-image", "R8", name_not_in_image},
  };
}

}  // namespace hfb::tool::conform
