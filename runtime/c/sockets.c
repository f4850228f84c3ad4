/* TCP, and the place where a thread waits for it. Each socket is watched from its start, for changes only. */
#include "internal.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>

enum { SOCKET_FAILED = -1, MUST_WAIT = -2, POSTED = -1, EVENTS_AT_ONCE = 256, LONGEST_BACKLOG = 65535 };

typedef struct {
    int poller;
    int bell; /* It has been rung whenever `posted` is not empty. */
    pthread_mutex_t lock;
    mew_buffer posted;
    size_t taken;
} event_port;

static bool watch(event_port *self, int descriptor, uint32_t kinds, int32_t ticket) {
    struct epoll_event wanted = {.events = kinds, .data.fd = ticket};
    return mew_record(epoll_ctl(self->poller, EPOLL_CTL_ADD, descriptor, &wanted) == 0);
}

mew_any mew_events_new(void) {
    event_port *self = mew_allocate(sizeof *self, MEW_POINTERS);
    *self = (event_port){.poller = epoll_create1(EPOLL_CLOEXEC), .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    pthread_mutex_init(&self->lock, NULL);
    if (mew_record(self->poller >= 0 && self->bell >= 0) && watch(self, self->bell, EPOLLIN, POSTED))
        return (mew_any){.object = self};
    close(self->poller);
    close(self->bell);
    return (mew_any){0};
}

void mew_events_post(mew_any events, int32_t ticket) {
    event_port *self = events.object;
    pthread_mutex_lock(&self->lock);
    if (self->posted.size == 0) eventfd_write(self->bell, 1);
    mew_buffer_append((mew_any){.object = &self->posted}, (mew_string){(const char *)&ticket, sizeof ticket});
    pthread_mutex_unlock(&self->lock);
}

static int32_t take_posted(event_port *self, int32_t *tickets, int32_t room) {
    pthread_mutex_lock(&self->lock);
    size_t size = self->posted.size - self->taken;
    if (size > (size_t)room * sizeof *tickets) size = (size_t)room * sizeof *tickets;
    memcpy(tickets, self->posted.bytes + self->taken, size);
    self->taken += size;
    if (self->taken == self->posted.size) {
        self->taken = self->posted.size = 0;
        eventfd_read(self->bell, &(eventfd_t){0});
    }
    pthread_mutex_unlock(&self->lock);
    return (int32_t)(size / sizeof *tickets);
}

int32_t mew_events_wait(mew_any events, int32_t ms, mew_integers tickets) {
    event_port *self = events.object;
    if (ms != 0) mew_flush();
    struct epoll_event found[EVENTS_AT_ONCE];
    int count = epoll_wait(self->poller, found, tickets.count < EVENTS_AT_ONCE ? tickets.count : EVENTS_AT_ONCE, ms);
    int32_t given = 0;
    for (int i = 0; i < count; i++)
        if (found[i].data.fd != POSTED) tickets.items[given++] = found[i].data.fd;
    return given < count ? given + take_posted(self, tickets.items + given, tickets.count - given) : given;
}

static struct addrinfo *look_up(mew_string host, int32_t port, int flags) {
    struct addrinfo *found, wanted = {.ai_flags = flags | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int error = getaddrinfo(mew_c_string(host), mew_c_string(mew_format("%i", port)), &wanted, &found);
    if (error != EAI_SYSTEM) errno = MEW_UNKNOWN_HOST;
    return mew_record(error == 0) ? found : NULL;
}

mew_strings mew_host_addresses(mew_string host) {
    struct addrinfo *found = look_up(host, 0, 0);
    if (!found) return (mew_strings){0};
    int32_t count = 0;
    for (struct addrinfo *each = found; each; each = each->ai_next) count++;
    mew_strings addresses = MEW_NEW_ARRAY(mew_strings, count, MEW_POINTERS);
    mew_string *next = addresses.items;
    for (struct addrinfo *each = found; each; each = each->ai_next) {
        char text[NI_MAXHOST] = "";
        getnameinfo(each->ai_addr, each->ai_addrlen, text, sizeof text, NULL, 0, NI_NUMERICHOST);
        *next++ = mew_decode_c_string(text);
    }
    freeaddrinfo(found);
    return addresses;
}

/* The usual limit of 1,024 protects programs that use `select`. .NET lifts it too. */
static bool has_found_more_descriptors(void) {
    struct rlimit limit;
    if (errno != EMFILE || getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur == limit.rlim_max) return false;
    limit.rlim_cur = limit.rlim_max;
    return setrlimit(RLIMIT_NOFILE, &limit) == 0;
}

static void turn_on(int descriptor, int level, int option) {
    setsockopt(descriptor, level, option, &(int){1}, sizeof(int));
}

static int descriptor_of(mew_any socket) { return *(int *)socket.object; }

static mew_any adopt(int descriptor, bool is_usable, mew_any events, int32_t ticket) {
    if (!mew_record(is_usable) || !watch(events.object, descriptor, EPOLLIN | EPOLLOUT | EPOLLET, ticket)) {
        if (descriptor >= 0) close(descriptor);
        return (mew_any){0};
    }
    int *self = mew_allocate(sizeof *self, MEW_PLAIN);
    *self = descriptor;
    return (mew_any){.object = self};
}

static bool begin_socket(int descriptor, const struct addrinfo *place, bool listens) {
    turn_on(descriptor, IPPROTO_TCP, TCP_NODELAY); /* Accepted sockets inherit it. */
    if (!listens) return connect(descriptor, place->ai_addr, place->ai_addrlen) == 0 || errno == EINPROGRESS;
    turn_on(descriptor, SOL_SOCKET, SO_REUSEADDR);
    if (place->ai_family == AF_INET6) turn_on(descriptor, IPPROTO_IPV6, IPV6_V6ONLY);
    return bind(descriptor, place->ai_addr, place->ai_addrlen) == 0 && listen(descriptor, LONGEST_BACKLOG) == 0;
}

mew_any mew_socket_open(mew_string address, int32_t port, bool listens, mew_any events, int32_t ticket) {
    struct addrinfo *place = look_up(address, port, AI_NUMERICHOST);
    if (!place) return (mew_any){0};
    int descriptor;
    do descriptor = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    while (descriptor < 0 && has_found_more_descriptors());
    mew_any opened = adopt(descriptor, descriptor >= 0 && begin_socket(descriptor, place, listens), events, ticket);
    freeaddrinfo(place);
    return opened;
}

int32_t mew_socket_port(mew_any socket) {
    struct sockaddr_in6 own = {0}; /* IPv4 has its port in the same place. */
    getsockname(descriptor_of(socket), (struct sockaddr *)&own, &(socklen_t){sizeof own});
    return ntohs(own.sin6_port);
}

static int32_t outcome_of(ssize_t result) {
    if (result >= 0) return (int32_t)result;
    if (errno == EAGAIN) return MUST_WAIT;
    if (errno == EPIPE) errno = ECONNRESET;
    mew_record(false);
    return SOCKET_FAILED;
}

int32_t mew_socket_connected(mew_any socket) {
    struct sockaddr_in6 peer;
    if (getpeername(descriptor_of(socket), (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0) return 0;
    int error = 0;
    getsockopt(descriptor_of(socket), SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    errno = error ? error : EAGAIN;
    return outcome_of(-1);
}

mew_any mew_socket_accept(mew_any listener, mew_any events, int32_t ticket) {
    int descriptor;
    do descriptor = accept4(descriptor_of(listener), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    while (descriptor < 0 && (errno == ECONNABORTED || has_found_more_descriptors()));
    if (descriptor < 0 && errno == EAGAIN) errno = 0;
    return adopt(descriptor, descriptor >= 0, events, ticket);
}

int32_t mew_socket_receive(mew_any socket, mew_bytes bytes, int32_t start, int32_t count) {
    return outcome_of(recv(descriptor_of(socket), bytes.items + start, (size_t)count, 0));
}

int32_t mew_socket_send(mew_any socket, mew_bytes bytes, int32_t start, int32_t count) {
    return outcome_of(send(descriptor_of(socket), bytes.items + start, (size_t)count, MSG_NOSIGNAL));
}

void mew_socket_close(mew_any socket) { close(descriptor_of(socket)); }
