# One plain queue. Remove the # before a setting to try it.
apiVersion: sluice.dev/v1alpha1
kind: Queue
metadata:
  name: normal
spec:
  default: true
  # fairShare: {history: 5h}    # users who have had less go first
  # reservations: 0             # hold no room for blocked jobs
  # placement: Pack             # fill the fullest host first
  # maxCapacity: {cpu: 200}     # all its jobs together
  # runLimit: {max: 24h}        # reject jobs that ask for longer
