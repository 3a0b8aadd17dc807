/* lockstep-warden FOLDER SCRATCH FILE_LIMIT [NAME=VALUE]... -- PROGRAM [ARGUMENT]...
 *
 * FOLDER and SCRATCH may be empty, and FILE_LIMIT 0. On the lifeline, a socket, the warden sends
 * two ints: the errno of starting the program, or 0, and later its wait status. The library sends
 * two bytes: one that stops the program if it still runs, and one that lets the warden go. An end
 * that is closed before that means that the library died. */
#ifndef LS_WORKER_WARDEN_PROTOCOL_H
#define LS_WORKER_WARDEN_PROTOCOL_H

enum { LS_WARDEN_LIFELINE = 8 };
enum { LS_WARDEN_STOP = 's', LS_WARDEN_LEAVE = 'l' };

#endif
