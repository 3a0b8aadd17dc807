lockstep_helper(lockstep-warden warden.c ../../base/family.c ../../base/remove.c)
