# Needs a NATS server with JetStream, its URL in a secret, and an image that the cluster can pull:
#   kubectl create secret generic tickwire --from-literal=nats-url=nats://USER:PASSWORD@nats:4222
# With the key token-secret in it too, joining needs a token. second-token-secret is for changing over.
# host-secret signs the tokens of hosts. trusted-proxy is the addresses of your ingress, such as 10.0.0.0/8.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickwire-simulation
spec:
  replicas: 2
  # The new pod is ready before an old one stops, so its rooms have somewhere to go.
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: tickwire, role: simulation }
  template:
    metadata:
      labels: { app: tickwire, role: simulation }
    spec:
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      # The service "tickwire" would add variables such as TICKWIRE_PORT=tcp://..., which read as flags.
      enableServiceLinks: false
      containers:
        - name: simulation
          image: tickwire:0.1.0
          args: [simulation]
          env:
            - name: TICKWIRE_NATS
              valueFrom:
                secretKeyRef: { name: tickwire, key: nats-url }
            - { name: TICKWIRE_PORT, value: "8081" }
            # Without a CPU limit, the default would be a thread for each of the node's cores.
            - { name: TICKWIRE_THREADS, value: "2" }
          ports:
            - { name: admin, containerPort: 8081 }
          livenessProbe:
            httpGet: { path: /healthz, port: admin }
            periodSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: admin }
            periodSeconds: 2
          # No CPU limit: throttling would stall the ticks.
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickwire-gateway
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app: tickwire, role: gateway }
  template:
    metadata:
      labels: { app: tickwire, role: gateway }
    spec:
      terminationGracePeriodSeconds: 15
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: gateway
          image: tickwire:0.1.0
          args: [gateway]
          env:
            - name: TICKWIRE_NATS
              valueFrom:
                secretKeyRef: { name: tickwire, key: nats-url }
            - name: TICKWIRE_SECRET
              valueFrom:
                secretKeyRef: { name: tickwire, key: token-secret, optional: true }
            - name: TICKWIRE_SECOND_SECRET
              valueFrom:
                secretKeyRef: { name: tickwire, key: second-token-secret, optional: true }
            - name: TICKWIRE_HOST_SECRET
              valueFrom:
                secretKeyRef: { name: tickwire, key: host-secret, optional: true }
            - name: TICKWIRE_TRUSTED_PROXY
              valueFrom:
                secretKeyRef: { name: tickwire, key: trusted-proxy, optional: true }
            - { name: TICKWIRE_ADMIN_PORT, value: "8081" }
            # Keeps its players until the service has stopped routing to it, so that they resume elsewhere.
            - { name: TICKWIRE_DRAIN_DELAY, value: "5" }
            - { name: TICKWIRE_THREADS, value: "2" }
          ports:
            - { name: public, containerPort: 8080 }
            - { name: admin, containerPort: 8081 }
          livenessProbe:
            httpGet: { path: /healthz, port: admin }
            periodSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: admin }
            periodSeconds: 2
          resources:
            requests: { cpu: 500m, memory: 128Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
---
# Point an ingress that ends TLS at this. It needs no sticky sessions.
apiVersion: v1
kind: Service
metadata:
  name: tickwire
spec:
  selector: { app: tickwire, role: gateway }
  ports:
    - { name: http, port: 80, targetPort: public }
