#include "worker/host/links.h"

#include "worker/host/arena.h"
#include "worker/host/host.h"
#include <string.h>

static void *address_of(ls_host_target target, const ls_module *module, char *const *buffers) {
    const int64_t offset = ls_host_target_offset(target);
    switch (ls_host_target_area(target)) {
    case LS_HOST_NOWHERE: return NULL;
    case LS_HOST_FUNCTIONS: return module->functions[offset];
    default: return buffers[ls_host_target_area(target) - LS_HOST_FIRST_BUFFER] + offset;
    }
}

static ls_host_target target_of(const void *address, const ls_module *module) {
    ls_host_failure where;
    if (!address) return ls_host_target_in(LS_HOST_NOWHERE, 0);
    if (ls_arenas_locate(&where, address))
        return ls_host_target_in(LS_HOST_FIRST_BUFFER + where.buffer, where.offset);
    for (size_t i = 0; i < module->function_count; i++)
        if (module->functions[i] == address)
            return ls_host_target_in(LS_HOST_FUNCTIONS, (int64_t)i);
    return ls_host_target_in(LS_HOST_ELSEWHERE, 0);
}

void ls_links_to_addresses(const ls_module *module, const ls_host_pass *pass,
                           char *const *buffers) {
    const ls_host_link *links = ls_host_input(pass->links);
    for (const ls_host_link *link = links; link < links + pass->link_count; link++) {
        const void *address = address_of(link->target, module, buffers);
        void *slot = link->buffer == LS_HOST_NONE ? (void *)ls_host_input(link->offset)
                                                  : buffers[link->buffer] + link->offset;
        memcpy(slot, &address, sizeof address);
    }
}

void ls_links_to_targets(const ls_module *module, const ls_host_pass *pass, char *const *buffers) {
    const ls_host_link *links = ls_host_input(pass->links);
    for (const ls_host_link *link = links; link < links + pass->link_count; link++) {
        if (link->buffer == LS_HOST_NONE) continue;
        char *slot = buffers[link->buffer] + link->offset;
        const void *address;
        memcpy(&address, slot, sizeof address);
        const bool has_stayed = address == address_of(link->target, module, buffers);
        const ls_host_target target = has_stayed ? link->target : target_of(address, module);
        memcpy(slot, &target, sizeof target);
    }
}
