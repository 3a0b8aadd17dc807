lockstep_helper(lockstep-warden warden.c)
