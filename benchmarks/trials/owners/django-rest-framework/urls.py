from django.urls import include, path
from django_filters.rest_framework import DjangoFilterBackend
from permits.models import Permit
from rest_framework import filters, routers, serializers, viewsets


class PermitSerializer(serializers.HyperlinkedModelSerializer):
    class Meta:
        model = Permit
        fields = "__all__"


class PermitViewSet(viewsets.ModelViewSet):
    """Building permits filed with the county since 2016."""

    queryset = Permit.objects.order_by("-filed", "number")
    serializer_class = PermitSerializer
    filter_backends = (DjangoFilterBackend, filters.SearchFilter, filters.OrderingFilter)
    filterset_fields = ("town", "status")
    search_fields = ("number", "address", "work", "applicant")
    ordering_fields = ("filed", "value")


router = routers.DefaultRouter()
router.register("permits", PermitViewSet)
urlpatterns = [path("", include(router.urls)), path("api-auth/", include("rest_framework.urls"))]
